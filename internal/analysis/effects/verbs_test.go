package effects

import (
	"testing"

	"ccx/internal/analysis/argv"
	"ccx/internal/e2e/testenv"
)

func TestEveryVerbOfGitIsClassified(t *testing.T) {
	const groups = "main,list-mainporcelain,list-plumbingmanipulators,list-plumbinginterrogators,list-ancillarymanipulators," +
		"list-ancillaryinterrogators,list-foreignscminterface,list-synchingrepositories,list-synchelpers"
	listed := argv.Word(testenv.New(t).Sh(t, "git --list-cmds="+groups)).Lines()
	if len(listed) < 100 {
		t.Fatalf("git lists only %q", listed)
	}
	for _, name := range listed {
		internal := name.Contains("--") || name.HasPrefix("credential-") || name.In("gitk gitweb scalar sh-i18n sh-setup")
		if !internal && isDescribed(name) == name.In(harmless) {
			t.Errorf("%s must be in exactly one of the tables", name)
		}
	}
}
