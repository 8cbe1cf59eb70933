package worktree

import "testing"

func TestRestoreTarget(t *testing.T) {
	main, release, task := Position{Branch: "main"}, Position{Branch: "release"}, Position{Branch: "task"}
	detached, trunk := Position{Commit: "1234abcd"}, Position{}
	movedByAgent := func(s lastSwitch, to Position) lastSwitch {
		s.At, s.ByAgent = to, true
		return s
	}
	for name, c := range map[string]struct {
		last lastSwitch
		want Position
	}{
		"an agent left a person's branch":           {movedByAgent(lastSwitch{}.byPerson(release), task), release},
		"an agent left a person's commit":           {movedByAgent(lastSwitch{}.byPerson(detached), task), detached},
		"an agent made the first switch":            {movedByAgent(lastSwitch{}, task), trunk},
		"a person chose the branch":                 {lastSwitch{}.byPerson(main).byPerson(release), trunk},
		"a person detached it":                      {lastSwitch{}.byPerson(release).byPerson(detached), release},
		"a person detached it twice":                {lastSwitch{}.byPerson(release).byPerson(detached).byPerson(Position{Commit: "5678"}), release},
		"a person stayed where an agent had put it": {movedByAgent(lastSwitch{}.byPerson(release), task).byPerson(task), trunk},
	} {
		if got := c.last.restoreTarget(); got != c.want {
			t.Errorf("%s: restore goes to %+v, want %+v", name, got, c.want)
		}
	}
}

func TestCameFrom(t *testing.T) {
	for entry, want := range map[string]Position{
		"beef checkout: moving from main to task":    {Branch: "main"},
		"beef checkout: moving from fix/a to main":   {Branch: "fix/a"},
		"beef checkout: moving from cafe to main":    {Commit: "cafe"},
		"beef commit: checkout: moving from a to b ": {},
		"beef reset: moving to HEAD~":                {},
		"":                                           {},
	} {
		if got, known := cameFrom(entry, "cafe"); got != want || known != (want != Position{}) {
			t.Errorf("cameFrom(%q) = %+v, %t; want %+v", entry, got, known, want)
		}
	}
}
