package cli

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"golang.org/x/term"

	"ccx/githooks"
	"ccx/internal/agent/clients"
	"ccx/internal/gate"
	"ccx/internal/git"
	"ccx/internal/git/repo"
	"ccx/internal/projecthook/unstaged"
	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/hint"
	"ccx/internal/sys/text"
	"ccx/shims"
)

// hook serves one event for the client or for git.
func (a app) hook(args []string) int {
	name := ""
	if len(args) > 0 {
		name = args[0]
	}
	dir, err := home.Find(a.Host) // with no home to be found, no guard is on
	if client, hook, found := clients.Serving(name); found {
		if err == nil {
			_, _ = a.Stdout.Write(gate.Serve(a.Host, dir, client, hook))
		}
		return 0
	}
	if name == unstaged.WatchdogHook && len(args) == 4 {
		checkout := unstaged.Checkout{Host: a.Host, Checkout: repo.Checkout{Root: args[1], GitDir: args[2], CommonDir: args[3]}}
		if err := checkout.Guard(); err != nil {
			a.complain(err)
			return exitFailed
		}
		return 0
	}
	if git.Hook(name).In(git.ClientHooks...) {
		a.Env = a.envWithSession()
		return githooks.Serve(a.Host, dir, git.Hook(name), args[1:])
	}
	known := text.List(slices.Sorted(maps.Keys(shims.Events))) + ", " + text.List(rules.GitHooks)
	a.complain(hint.With(fmt.Errorf("unknown hook %q", name), "git and the agents call this command, with a name such as: "+known))
	return exitUsage
}

// hookWithoutArguments answers a payload on stdin, and reports whether there was one. Cursor loads Claude Code's settings,
// starts the installed copy without its arguments, and blocks the tool unless that prints JSON.
func (a app) hookWithoutArguments() bool {
	const wait = 3 * time.Second // for a pipe that nobody writes to or closes
	dir, err := home.Find(a.Host)
	file, isFile := a.Stdin.(*os.File)
	if err != nil || !disk.Same(dir.Binary(), a.Executable) || isFile && term.IsTerminal(int(file.Fd())) {
		return false
	}
	stdin, hasInput := bufio.NewReader(a.Stdin), make(chan bool, 1)
	go func() {
		_, err := stdin.Peek(1)
		hasInput <- err == nil
	}()
	select {
	case <-time.After(wait):
		return false
	case has := <-hasInput:
		if !has {
			return false
		}
	}
	a.Stdin = stdin
	client, hook, _ := clients.Serving(shims.Gate) // the payload's own event counts
	reply := gate.Serve(a.Host, dir, client, hook)
	if len(reply) == 0 {
		reply = []byte("{}\n")
	}
	_, _ = a.Stdout.Write(reply)
	return true
}
