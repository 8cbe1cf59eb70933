package manifests

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/Masterminds/semver/v3"

	"ccx/githooks"
	"ccx/internal/agent"
	"ccx/internal/agent/clients"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// Scope is the options of a verify.
type Scope struct {
	Repo       string // a resolved path; empty for all governed repositories
	Strict     bool
	ManagedDir string // where the administrator's client settings are
	// Client finds the client to check. If it is nil, verify looks in the usual places.
	Client func() agent.Program
}

type verifier struct {
	host           host.Host
	home           home.Dir
	scope          Scope
	m              Manifest
	here           string       // the folder that --repo names, else the working directory
	repair         text.Message // the command that repairs what ccx owns
	program        func() agent.Program
	hasConfigHooks func() bool
	sessionEnv     host.Env // what a settings file adds, while its effect is checked
	scanned        report.Scanned
	checks         []report.Check
}

func newVerifier(h host.Host, dir home.Dir, scope Scope) *verifier {
	v := &verifier{host: h, home: dir, scope: scope}
	v.repair = v.command("install --refresh")
	v.here = cmp.Or(scope.Repo, h.Abs("."))
	v.scanned.Home = string(dir)
	v.program = scope.Client
	if v.program == nil {
		v.program = sync.OnceValue(func() agent.Program { return clients.Default.Program("", h.Env) })
	}
	v.hasConfigHooks = sync.OnceValue(func() bool { return githooks.HasConfigHooks(h.Env) })
	return v
}

// Verify compares the manifest with the machine. It changes nothing of the user's, and runs none of their hooks.
func Verify(h host.Host, dir home.Dir, scope Scope) report.Report {
	v := newVerifier(h, dir, scope)
	var asking sync.WaitGroup
	asking.Go(func() { v.program() })
	defer asking.Wait()

	if v.journal() && v.manifest() {
		v.source()
		v.files()
		v.repositories()
		v.configRoots()
		v.machine()
		v.agents(v.m.OptionalClients())
		v.choices()
		v.exceptions()
	}
	spots := slices.Concat([]string{report.NotFired}, v.projectBlindSpots(), v.client().BlindSpots())
	spots = append(spots, "what no rule sees: MCP tools, and a script that reaches the primary unnamed")
	if v.program().Path == "" {
		spots = append(spots, fmt.Sprintf("the client's version: no %s program was found", clients.Default.Name()))
	}
	spots = append(spots, v.agentBlindSpots()...)
	return report.New(v.checks, v.scanned, spots, scope.Strict)
}

// command is a fix that runs this ccx with some arguments.
func (v *verifier) command(args string) text.Message { return text.Run("", v.host.Command()+" "+args) }

func (v *verifier) add(checks ...report.Check) { v.checks = append(v.checks, checks...) }

// journal checks for an interrupted run. It returns false if an install is running now, since nothing else can then be checked.
func (v *verifier) journal() bool {
	r := report.Row(report.Installed, report.CheckJournal, v.home.Journal())
	switch j, found, err := LoadJournal(v.home); {
	case !found:
	case disk.Held(v.home.Lock()):
		v.add(r.Is(report.Undetermined, "an "+cmp.Or(j.Verb, VerbInstall)+" is running", "let it finish, then verify again"))
		return false
	case err != nil:
		v.add(r.Is(report.Red, "an install was interrupted: "+err.Error(), "upgrade ccx"))
	case j.Verb == VerbInstall || j.Release != "" || len(j.Unwire) > 0:
		v.add(r.Advises(report.Red, "an "+j.Verb+" was interrupted, or failed", v.repair))
	default:
		v.add(r.Advises(report.Red, "an uninstall was interrupted, or could not remove everything", v.command("uninstall")))
	}
	return true
}

// manifest checks the manifest, and reports whether there is one to compare the machine with.
func (v *verifier) manifest() bool {
	r := report.Row(report.Installed, report.CheckManifest, v.home.Manifest())
	var fault error
	v.m, fault = Load(v.home)
	switch {
	case errors.Is(fault, ErrNewer):
		v.add(r.Is(report.Red, fault.Error(), "upgrade ccx"))
		return false
	case disk.Absent(fault):
		v.add(r.Advises(report.Red, "the manifest is missing", v.repair))
	case fault != nil:
		v.add(r.Advises(report.Red, "the manifest is corrupt: "+fault.Error(), v.repair))
	case !v.m.Whole():
		v.add(v.nothingInstalled(r))
		return false
	case v.m.file(v.home.Binary()).Path == "":
		v.add(r.Advises(report.Red, "the manifest was written for another ccx home", v.repair))
		return false
	case v.m.file(v.home.Guards()).SHA256 != disk.Sum(v.m.Guards()) && v.m.Version == v.host.Version:
		v.add(r.Advises(report.Red, "the manifest has been edited: its rules or repositories are not those that the hooks read", v.repair))
	default:
		v.add(r.OK("readable"))
	}
	if !v.m.Whole() {
		v.add(report.Row(report.Wired, report.CheckManifest, "everything else").
			Advises(report.Undetermined, "there is no record to compare with", v.repair))
	}
	return v.m.Whole()
}

func (v *verifier) nothingInstalled(r report.Check) report.Check {
	v.scanned.ConfigRoots, v.scanned.RejectedRoots = clients.Default.Roots(v.host, nil)
	for _, root := range v.scanned.ConfigRoots {
		if others := v.client().OtherCopies(root); len(others) > 0 {
			detail := "nothing is installed in this ccx home, but " + root + " is wired to another"
			return r.Advises(report.Off, detail, text.Run("", text.Program(others[0])+" verify"))
		}
	}
	return r.Advises(report.Off, "nothing is installed, so no guard is on", v.governCommand(v.scope.Repo))
}

func (m Manifest) file(path string) File {
	if i := slices.IndexFunc(m.Files, func(f File) bool { return f.Path == path }); i >= 0 {
		return m.Files[i]
	}
	return File{}
}

func (v *verifier) source() {
	r := report.Row(report.Source, report.CheckSource, "ccx "+v.host.Version)
	installed := v.m.file(v.home.Binary()).SHA256
	running, err := semver.NewVersion(v.host.Version)
	sum, sumErr := disk.SumFile(v.host.Executable)
	if err := errors.Join(err, sumErr); err != nil {
		v.add(r.Is(report.Undetermined, "cannot identify the running ccx: "+err.Error(), "run verify from an intact ccx"))
		return
	}
	if sum != installed && v.host.Executable == v.home.Binary() {
		v.repair = text.Run("from a fresh copy of ccx, run: ", "ccx install --refresh")
	}
	switch order := running.Compare(semver.MustParse(v.m.Version)); {
	case order > 0:
		v.add(r.Advises(report.Red, "the installed copy is stale: the hooks still run ccx "+v.m.Version, v.repair))
	case order < 0:
		detail := "this ccx is older than the installed " + v.m.Version + ", so it may miss things"
		v.add(r.Advises(report.Undetermined, detail, text.Run("", text.Program(v.home.Binary())+" verify")))
	case sum != installed:
		detail := fmt.Sprintf("the installed copy is another build: its SHA-256 is %.12s, and this one's is %.12s", installed, sum)
		v.add(r.Advises(report.Red, detail, v.repair))
	default:
		v.add(r.OK(fmt.Sprintf("the build that was installed (SHA-256 %.12s)", sum)))
	}
}

func (v *verifier) files() {
	for _, file := range v.m.Files {
		check := v.inspect(report.CheckFile, file, "SHA-256 and mode as recorded")
		if file.Path == v.home.Guards() && !disk.Exists(file.Path) {
			check.Detail += ", so every guard is off"
		}
		v.add(check)
	}
}

func (v *verifier) inspect(id report.ID, file File, healthy string) report.Check {
	r := report.Row(report.Installed, id, file.Path)
	if drift := file.Drift(); drift != "" {
		return r.Advises(report.Red, drift, v.repair)
	}
	if file.Mode&0o100 != 0 && disk.NoExec(file.Path) {
		return r.Is(report.Red, "the system will not run it, though its mode is right", "move it off a file system that is mounted noexec")
	}
	return r.OK(healthy)
}
