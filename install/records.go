package install

import (
	"path/filepath"
	"slices"

	"ccx/internal/agent/clients"
	"ccx/internal/sys/disk"
	"ccx/manifests"
)

// followLinks brings a record up to date with what has since been moved and
// replaced by a symlink, as when settings are adopted into dotfiles. Otherwise
// a rewrite would replace the link, and a repository would count as gone.
func followLinks(m manifests.Manifest) manifests.Manifest {
	for _, client := range clients.All {
		m.SetSettings(client, followSettings(m.SettingsOf(client)))
	}
	records := m.Repositories
	m.Repositories = nil
	for _, record := range records {
		if disk.Resolve(record.CommonDir) != record.CommonDir || disk.Resolve(record.Name()) != record.Name() {
			record = moved(record)
		}
		if !slices.ContainsFunc(m.Repositories, cloneAt(record.CommonDir)) {
			m.Repositories = append(m.Repositories, record)
		}
	}
	return m
}

func followSettings(recorded []manifests.Settings) (files []manifests.Settings) {
	for _, file := range recorded {
		if path := disk.Resolve(file.Path); path != file.Path {
			file.Path = path
			if file.Before.Absent { // it is the user's file now
				file.Before = manifests.Before{}
			}
		}
		if i := slices.IndexFunc(files, settingsAt(file.Path)); i >= 0 {
			files[i].Roots = slices.Concat(files[i].Roots, file.Roots)
		} else {
			files = append(files, file)
		}
	}
	return files
}

func moved(record manifests.Repository) manifests.Repository {
	for _, path := range []*string{&record.CommonDir, &record.Primary, &record.HooksDir} {
		if *path != "" {
			*path = disk.Resolve(*path)
		}
	}
	for i, hook := range record.Hooks {
		record.Hooks[i].Path = filepath.Join(record.HooksDir, filepath.Base(hook.Path))
	}
	return record
}

// settingsAt and cloneAt pick a record out of a list.
func settingsAt(path string) func(manifests.Settings) bool {
	return func(s manifests.Settings) bool { return s.Path == path }
}

func cloneAt(commonDir string) func(manifests.Repository) bool {
	return func(r manifests.Repository) bool { return r.CommonDir == commonDir }
}

func hasFile(files []manifests.File, path string) bool {
	return slices.ContainsFunc(files, func(f manifests.File) bool { return f.Path == path })
}
