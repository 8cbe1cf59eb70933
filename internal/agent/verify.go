package agent

import (
	"time"

	"github.com/Masterminds/semver/v3"

	"ccx/internal/sys/host"
	"ccx/internal/sys/report"
	"ccx/internal/sys/text"
)

// Program is the client that this machine has.
type Program struct {
	Path    string          // empty when none was found
	Version *semver.Version // nil when it would not say
	Err     error
}

// Installation is what a client's part of verify and of the doctor goes by.
type Installation struct {
	Host       host.Host
	Wiring     Wiring
	Program    func() Program
	ManagedDir string // empty to leave the administrator's settings out

	// Repair is the command that wires the client again.
	Repair text.Message
	// RulesAt names the enabled rules that need an event or, at a call, some tools.
	RulesAt func(EventName, []Tool) string
	// CheckEnv checks the variables that a settings file gives to every command of a session.
	CheckEnv func(path string, env host.Env) []report.Check
	// LastFired is when the client last started ccx at a moment.
	LastFired func(Moment) time.Time
}

// Verifier reads a client's settings, and says whether they start ccx.
type Verifier interface {
	// User checks the settings of a config root.
	User(root string) []report.Check
	// Project checks the further settings of a session that starts in dir. It returns the files that it read too.
	Project(dir string) (checks []report.Check, files []string)
	// BlindSpots lists what these checks cannot see.
	BlindSpots() []string
}

// FullVerifier is the Default client's, which looks further.
type FullVerifier interface {
	Verifier
	// Machine checks what affects every session: the environment, the administrator's settings and the client's version.
	Machine() (checks []report.Check, files []string)
	// OtherCopies lists the copies of ccx, from other homes, that a config root starts.
	OtherCopies(root string) []string
	// OtherHooks warns of the hooks, other than ccx's, that are meant to refuse calls but never can.
	OtherHooks(userFiles, otherFiles []string) []report.Check
	// Env is what a settings file adds to the environment of a session's commands.
	Env(path string) host.Env
}
