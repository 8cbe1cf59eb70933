package git

import (
	"testing"
)

func TestSubject(t *testing.T) {
	for _, c := range []struct {
		cleanup       cleanup
		message, want string
	}{
		{cleanup{"#", true}, "\n# note\none \r\n# note\ntwo\n\nbody", "one two"},
		{cleanup{"#", false}, "#12 kept\n\nbody", "#12 kept"},
		{cleanup{"//", true}, "// note\n#12 kept", "#12 kept"},
		{cleanup{"#", false}, "one\n#" + scissors + "\n+ #12", "one"},
		{cleanup{autoComment("#1 x\n; note\n;\n"), true}, "#1 x\n; note #2\n;\n", "#1 x"},
	} {
		if got := c.cleanup.subject(c.message); got != c.want {
			t.Errorf("%q: got %q, want %q", c.message, got, c.want)
		}
	}
}
