package manifests

import (
	"slices"

	"ccx/internal/client"
	"ccx/internal/disk"
	"ccx/internal/home"
	"ccx/internal/host"
	"ccx/internal/repo"
	"ccx/internal/report"
)

// Glance is the part of verify that a session's start can afford: one checkout's git hooks and policy, and the
// settings. It hashes no binary and starts no client. It returns only the rows that fail.
func Glance(h host.Host, dir home.Dir, checkout repo.Checkout) []report.Check {
	v := newVerifier(h, dir, Scope{Client: func() client.Program { return client.Program{} }})
	if v.journal() && v.manifest() {
		i := slices.IndexFunc(v.m.Repositories, func(r Repository) bool { return disk.Same(r.CommonDir, checkout.CommonDir) })
		if i >= 0 && checkout.Root != "" {
			record := v.m.Repositories[i]
			v.add(slices.Concat(v.gitHooks(record), v.routes(record, checkout.Root), v.policy(record.Clone))...)
			v.add(v.layers(client.ProjectSettings(checkout.Root), false).checks...)
		}
		v.m.Files = slices.DeleteFunc(v.m.Files, func(f File) bool { return f.Path == dir.Binary() })
		v.files()
		v.configRoots()
	}
	return slices.DeleteFunc(v.checks, func(c report.Check) bool { return !c.Fails() })
}
