package leak

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ccx/internal/store/home"
	"ccx/internal/sys/host"
)

func TestAHomeThatIsNotUTF8IsFound(t *testing.T) {
	t.Parallel()
	const latin1 = "/srv/ren\xe9e"
	d, err := Load(home.Dir(t.TempDir()), host.Env{"HOME=" + latin1, "USERPROFILE=" + latin1})
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]Kind{"see " + latin1 + "/notes": HomePath, "see /srv/renee/notes": ""} {
		if got := d.in(line); got != want {
			t.Errorf("%q: want %q, got %q", line, want, got)
		}
	}
}

func TestATokenIsFoundInUTF16(t *testing.T) {
	t.Parallel()
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		content, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String("Zoë\r\nZoe\r\nask Zoë\r\n")
		if err != nil {
			t.Fatal(err)
		}
		s := scanner{Detector: Detector{tokens: []string{"zoë"}}}
		for line := range strings.SplitSeq(content, "\n") {
			s.add(line)
		}
		if len(s.found) != 2 || s.found[0].Line != 1 || s.found[1].Line != 3 {
			t.Errorf("big-endian %v: found %v, want lines 1 and 3", order == unicode.BigEndian, s.found)
		}
	}
}
