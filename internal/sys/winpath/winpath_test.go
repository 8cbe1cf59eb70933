package winpath

import (
	"strings"
	"testing"
)

func TestJoin(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ dir, name, want string }{
		{`C:\src\shop`, `docs\a.md`, `C:\src\shop\docs\a.md`},
		{`c:/src/shop/`, `../shop-task/./a`, `C:\src\shop-task\a`},
		{`/c/src/shop`, `.`, `C:\src\shop`},
		{`C:\src`, `..\..\..`, `C:\`},
		{`C:\src`, `d:\x`, `D:\x`},
		{`C:\src`, `D:x`, `D:\x`},
		{`C:\src`, `c:x`, `C:\src\x`},
		{`D:\src`, `\x`, `D:\x`},
		{`D:\src`, `/c/Users/Dev`, `C:\Users\Dev`},
		{`D:\src`, `/c`, `C:\`},
		{`D:\src`, `/cygdrive/c/x`, `C:\x`},
		{`D:\src`, `/code/x`, `D:\code\x`},
		{`D:\src`, `c/x`, `D:\src\c\x`},
		{`D:\src`, `\\?\c:\x`, `C:\x`},
		{`D:\src`, `\\?\UNC\server\share\x`, `\\server\share\x`},
		{`\\server\share\x`, `..\..\y`, `\\server\share\y`},
		{`//server/share/x`, `\y`, `\\server\share\y`},
		{`C:\src`, `shop.\.git \config.`, `C:\src\shop\.git\config`},
		{`C:\src`, `ccx.config.json::$DATA`, `C:\src\ccx.config.json`},
	} {
		got := Join(c.dir, c.name)
		if got != c.want || !IsAbs(got) || Join(`Z:\elsewhere`, got) != got {
			t.Errorf("Join(%s, %s) = %s, want %s", c.dir, c.name, got, c.want)
		}
	}
}

func TestIsAbs(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{
		`C:\x`: true, `c:/`: true, `/c/x`: true, `\\server\share`: true,
		`C:x`: false, `\x`: false, `/tmp/x`: false, `x`: false, ``: false,
	} {
		if IsAbs(name) != want {
			t.Errorf("IsAbs(%s) is not %t", name, want)
		}
	}
}

func TestSpellingsOfOnePlace(t *testing.T) {
	t.Parallel()
	if !strings.EqualFold(Join(`C:\`, `/c/SRC/Ärger`), Join(`c:\src`, `ärger\`)) {
		t.Error("case counts, or the drive does not")
	}
	if !IsDevice(`src\nul`) || IsDevice(`null`) {
		t.Error("NUL is the device, and null is a file")
	}
}
