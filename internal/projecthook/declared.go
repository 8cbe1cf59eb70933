// Package projecthook reads, checks and runs the hooks that a project declares in its policy.
package projecthook

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccx/internal/git/repo"
	"ccx/internal/policy"
	"ccx/internal/rules"
	"ccx/internal/store/approved"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/host"
	"ccx/internal/sys/jsonfile"
)

// Declared is the hooks that a policy has now, approved or not.
type Declared struct {
	Policy policy.Policy
	Hooks  approved.Hooks
	// Faults lists the mistakes. While there are any, the hooks can be neither approved nor run.
	Faults []*jsonfile.Fault

	scripts map[string][]byte // by SHA-256
}

// Read reads a clone's hooks and their scripts, from where its policy is. The error is that of a policy that cannot be used.
func Read(clone repo.Clone, env host.Env) (Declared, error) {
	pol, err := policy.Load(clone, env)
	d := Declared{Policy: pol, Faults: pol.HookFaults(), scripts: map[string][]byte{}}
	if err != nil || len(d.Faults) > 0 {
		return d, err
	}
	for _, name := range pol.HookNames() {
		hook := approved.Hook{Name: name, Hook: pol.Hooks[name]}
		if _, taken := rules.Find(name); taken {
			d.Faults = append(d.Faults, pol.HookFault(name, "", "has the name of one of ccx's rules; choose another"))
		}
		if _, err := parseCommand(hook.Run); err != nil {
			d.Faults = append(d.Faults, pol.HookFault(name, "run", err.Error()))
		}
		if hook.Script != "" {
			if hook.SHA256, err = d.readScript(clone, env, hook.Script); err != nil {
				d.Faults = append(d.Faults, pol.HookFault(name, "script", fmt.Sprintf("cannot use %.200q: %v", hook.Script, err)))
			}
		}
		d.Hooks = append(d.Hooks, hook)
	}
	return d, nil
}

// ReadIn is Read for the policy of one checkout, which need not be the one in force.
func ReadIn(root string, env host.Env) (Declared, error) { return Read(repo.Clone{Primary: root}, env) }

func (d Declared) readScript(clone repo.Clone, env host.Env, name string) (sum string, err error) {
	script, err := policy.ReadScript(clone, env, name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New(`there is no such file (a command with arguments goes in "run")`)
	}
	// A system would take a byte order mark or a carriage return for part of the #! line. Windows' own languages need theirs.
	isWindows := slices.Contains([]string{".ps1", ".bat", ".cmd"}, strings.ToLower(filepath.Ext(name)))
	if !isWindows && !isBinary(script) {
		script = bytes.ReplaceAll(bytes.TrimPrefix(script, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
	}
	sum = disk.Sum(script)
	d.scripts[sum] = script
	return sum, err
}

func isBinary(content []byte) bool { return bytes.IndexByte(content, 0) >= 0 }

// Err is the first fault, or nil.
func (d Declared) Err() error {
	if len(d.Faults) == 0 {
		return nil
	}
	return hint.With(fmt.Errorf("%s, %w", d.Policy.Source, d.Faults[0]), "correct that line; ccx check lists every mistake")
}

// Script returns the content that a hook's digest stands for, if the project has it now.
func (d Declared) Script(hook approved.Hook) (content []byte, found bool) {
	content, found = d.scripts[hook.SHA256]
	return content, found
}

// CopyScripts puts the scripts where Event looks for them, for a run with nothing installed.
func (d Declared) CopyScripts(to home.Dir) error {
	err := os.Mkdir(to.ProjectHooks(), 0o700)
	for _, hook := range d.Hooks {
		if content, found := d.Script(hook); found && err == nil {
			err = disk.WriteScript(hook.Copy(to), content, 0o700)
		}
	}
	return err
}

// ReadCopy returns the approved copy of a hook's script. It fails unless that is just as it was approved.
func ReadCopy(hook approved.Hook, dir home.Dir) ([]byte, error) {
	content, err := disk.Read(hook.Copy(dir), disk.MaxText)
	switch {
	case disk.Absent(err):
		return nil, fmt.Errorf("the approved copy of %s is missing", hook.Script)
	case err == nil && disk.Sum(content) != hook.SHA256:
		return nil, fmt.Errorf("the approved copy of %s has been edited", hook.Script)
	}
	return content, err
}
