package hint

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
)

func TestAdviceSurvivesWrapping(t *testing.T) {
	t.Parallel()
	err := fmt.Errorf("notes: %w", With(fs.ErrNotExist, "create it"))
	if !errors.Is(err, fs.ErrNotExist) || Of(err) != "create it" || Format(err).String() != "ccx: notes: file does not exist\nhint: create it" {
		t.Errorf("got %q", Format(err).String())
	}
	if got := Of(With(err, "ask a person")); got != "ask a person" {
		t.Errorf("the outer advice must win, but got %q", got)
	}
}

func TestAnErrorWithoutAdviceIsOneLine(t *testing.T) {
	t.Parallel()
	if got := Format(errors.New("a\nhint: b")).String(); !strings.HasPrefix(got, "ccx: a") || strings.Contains(got, "\n") {
		t.Errorf("got %q", got)
	}
}
