package text

import "testing"

func TestWordsAreQuotedForEveryShellOfASystem(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		word              string
		windows           bool
		argument, program string
	}{
		{"/home/ann/ccx", false, "/home/ann/ccx", "/home/ann/ccx"},
		{"/home/Ann Lee/ccx", false, "'/home/Ann Lee/ccx'", "/home/'Ann Lee'/ccx"},
		{"/home/o'neil/ccx", false, `"/home/o'neil/ccx"`, `/home/"o'neil"/ccx`},
		{"/it's/$5", false, `'/it'\''s/$5'`, `/"it's"/'$5'`},
		{"a\nb", false, `$'a\012b'`, `$'a\012b'`},
		{`C:\Users\ann\ccx.exe`, true, "C:/Users/ann/ccx.exe", "C:/Users/ann/ccx.exe"},
		{`C:\Users\Ann Lee\ccx.exe`, true, `"C:/Users/Ann Lee/ccx.exe"`, `C:/Users/"Ann Lee"/ccx.exe`},
		{`\\server\a&b\ccx.exe`, true, `"//server/a&b/ccx.exe"`, `//server/"a&b"/ccx.exe`},
		{"stash@{0}", true, `"stash@{0}"`, `"stash@{0}"`},
		{"a,b", true, `"a,b"`, `"a,b"`},
		{"$5", true, "'$5'", "'$5'"},
		{`a\b`, true, `'a\b'`, `'a\b'`},
	} {
		if got := argument(c.word, c.windows); got != c.argument {
			t.Errorf("%s as an argument: got %s", c.word, got)
		}
		if got := program(c.word, c.windows); got != c.program {
			t.Errorf("%s as a program: got %s", c.word, got)
		}
	}
}
