package cli

import (
	"path/filepath"

	"ccx/internal/git/repo"
	"ccx/internal/store/guards"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/manifests"
)

// preferRecordedNames makes every path in this process use the names that install and git have recorded, however it was spelled.
// That is how a governed clone is known under another name, and why its marks, claims and sessions are found there too.
func (a *app) preferRecordedNames(inHook bool) {
	disk.PreferRecorded(repo.RecordedRoot)
	dir, err := home.Find(a.Host)
	if err != nil {
		return
	}
	var state guards.Guards
	if inHook { // which was started by its recorded name, and has no time for the manifest
		disk.Prefer(string(dir))
		state, _, _ = guards.Load(dir)
	} else {
		m, _ := manifests.Load(dir) // the commands that need it report what is wrong with it
		for _, file := range m.Files {
			disk.Prefer(filepath.Dir(file.Path))
		}
		state = m.Setting(a.Host, dir).Guards
	}
	disk.Prefer(state.ConfigRoots...)
	for _, roots := range state.Agents {
		disk.Prefer(roots...)
	}
	if inHook {
		disk.PreferMany(repo.MayBeClone, state.Repositories.Folders()...)
		return
	}
	disk.Prefer(append(state.Repositories.Folders(), string(dir))...) // all at once, so that a clone recorded twice gets one name
	a.Executable = disk.Respell(a.Executable)
}
