package effects

import (
	"slices"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/analysis/overlay"
	"ccx/internal/analysis/tools"
)

// An unknown program that is followed by a git command line is taken to run it, as in "doppler run -- git stash".
// There is no list of such wrappers. These lists hold the programs, subcommands and options after which git is something else.
const (
	// They print, search, explain or record their arguments.
	takeText = "echo printf which type where whatis apropos info help tldr cheat howdoi explain suggest ask chat search find fd locate " +
		"history logger say notify-send wall figlet cowsay banner msg send note log claude codex gemini copilot opencode aider llm sgpt " +
		"pkill killall pidof hash complete compdef findstr sls gcm write"
	textVerbs = "write get select out show find read send" // of PowerShell's cmdlets
	// They run the command on another machine, in a container, or in other repositories.
	runElsewhere = "ssh autossh mosh sshpass pssh pdsh plink tsh rsh docker docker-compose podman nerdctl compose container kubectl oc k " +
		"lxc incus vagrant multipass lima limactl colima orb adb heroku fly flyctl dokku gcloud aws az ansible salt chroot nsenter " +
		"machinectl devcontainer ddev lando sail tmux screen zellij foreach forall mr meta gita mani"
	// They have a subcommand named git, or take it for the name of a package, a task or a test.
	nameGit = "jj sl hg chezmoi pass gopass yadm dvc apt apt-get apt-cache dpkg apk dnf yum rpm zypper pacman brew port choco winget " +
		"scoop snap gem mamba micromamba install add remove uninstall upgrade make just task rake pytest jest vitest test java " +
		"ruby perl tsx ts-node --vcs --scm --type --user -u"
)

// followWrappedGit follows the git command line in a program's arguments, unless the words before it leave a doubt.
func (a *analyser) followWrappedGit(cmd bash.Command) {
	i := slices.IndexFunc(cmd.Args, isGit)
	if i < 0 {
		return
	}
	launch, words := cmd.Launch(), cmd.Args[i:]
	if tools.Knows(cmd.Program) || bash.Runs(cmd.Program.Program()) {
		launch.Dir, words = tools.Unwrap(a.disk, cmd.Dir, commandLine(cmd))
	} else if !a.mayWrap(cmd, cmd.Args[:i]) {
		return
	}
	if isGit(words[0]) {
		a.sim.Exec(launch, words...)
	}
}

func isGit(word argv.Word) bool {
	return word.In("git git.exe") || word.HasSuffix("/bin/git") || word.HasSuffix("/git.exe")
}

// mayWrap reports whether a program with some arguments of its own would run the rest as a command, right where it is.
func (a *analyser) mayWrap(cmd bash.Command, own []argv.Word) bool {
	name := cmd.Program.Program()
	if verb, _, isCmdlet := name.Cut("-"); !name.Known() || isNoWrapper(name) || isCmdlet && verb.In(textVerbs) {
		return false
	}
	return !slices.ContainsFunc(own, func(word argv.Word) bool { return isNoWrapper(word) || a.mayNamePlace(cmd.Dir, word) })
}

func isNoWrapper(word argv.Word) bool {
	return slices.ContainsFunc([]string{readers, takeText, runElsewhere, nameGit}, word.In)
}

// mayNamePlace reports whether a wrapper's argument could say where the command runs: on a host, or in another checkout.
func (a *analyser) mayNamePlace(dir, word argv.Word) bool {
	if _, value, found := word.Cut("="); found {
		word = value
	}
	if !word.Known() || word.Contains("@") {
		return true
	}
	path := a.disk.Resolve(dir, word)
	isOutside := path.Known() && a.find(string(path)) != a.find(string(a.disk.Resolve(dir, ".")))
	return isOutside && a.disk.Type(path) != overlay.File
}
