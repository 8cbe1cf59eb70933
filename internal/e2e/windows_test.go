//go:build windows

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"

	"ccx/internal/e2e/testenv"
	"ccx/internal/sys/disk"
)

// gitBashPath writes C:\a as /c/a.
func gitBashPath(path string) string {
	return "/" + strings.ToLower(path[:1]) + filepath.ToSlash(path[2:])
}

func TestWindowsSpellingsOfThePrimary(t *testing.T) {
	t.Parallel()
	u := newGuardedUser(t)
	u.run(u.shop, "ccx worktree new task")
	for place, want := range map[string]string{u.shop: "shell-write", u.wt: "pass"} {
		spell := strings.NewReplacer("{native}", place, "{posix}", gitBashPath(place), "{upper}", strings.ToUpper(place),
			"{below home}", filepath.Base(place))
		for _, command := range []string{
			`rm -f "{posix}"/*.go`, `rm -f "/cygdrive{posix}"/a?p.go`, `rm -f '{native}'/*.go`, `rm -f "$USERPROFILE"/src/{below home}/*.go`,
			`for f in "{posix}"/*.go; do echo >"$f"; done`, `echo >'{upper}\NEW'`, `echo >"$(cygpath -w "{posix}")\new"`,
			`xcopy //E //I "$USERPROFILE\.claude" '{native}\copy'`,
		} {
			u.gate(want, u.home, "Bash", spell.Replace(command))
		}
		for _, command := range []string{`curl http://localhost/a -OutFile '{native}\a'`, `xcopy /Y .gitconfig '{native}'`} {
			u.gate(want, u.home, "PowerShell", spell.Replace(command))
		}
	}
	u.gate("pass", u.shop, "PowerShell", "wget http://localhost/a") // which is Invoke-WebRequest, and saves nothing
	u.gate("shell-write", u.shop, "PowerShell", "wget.exe http://localhost/a")
}

// onSecondDrive returns a path with another letter for its drive. It does what subst does, until the test ends.
// Wine cannot, and has that drive already.
func onSecondDrive(t *testing.T, path string) string {
	t.Helper()
	drive := windows.StringToUTF16Ptr("W:")
	if !disk.Exists(`W:\`) && windows.DefineDosDevice(0, drive, windows.StringToUTF16Ptr(path[:3])) == nil {
		t.Cleanup(func() { _ = windows.DefineDosDevice(windows.DDD_REMOVE_DEFINITION, drive, nil) })
	}
	testenv.Needs(t, testenv.Having("the drive letter W:", disk.Exists("W"+path[1:])))
	return "W" + path[1:]
}

func TestWindowsSecondDriveLetter(t *testing.T) {
	t.Parallel()
	u := newGuardedUser(t)
	shop := onSecondDrive(t, strings.ToLower(u.shop))
	u.gate("primary-write", u.home, "Write", filepath.Join(shop, "new"))
	u.gate("primary-head", shop, "Bash", "git switch feature")
	u.asAgent().isRefused("backstop", shop, "git commit --allow-empty -m refused")
	unchanged := u.Watch(t)
	u.run(shop, "ccx install")
	u.run(shop, "ccx verify")
	unchanged()
}

func TestWindowsJunction(t *testing.T) {
	t.Parallel()
	u := newGuardedUser(t)
	u.write(filepath.Join(u.shop, "sub", "file"), "")
	link := filepath.Join(u.home, "link")
	_, _ = u.inCmd(u.home, `mklink /J link src\Shop\sub`)
	testenv.Needs(t, testenv.Having("junctions", disk.Exists(filepath.Join(link, "file"))))
	u.gate("primary-write", u.home, "Write", filepath.Join(link, "new"))
	u.gate("primary-head", link, "Bash", "git switch feature")
}

// inCmd runs a line as if it were typed into cmd.
func (u user) inCmd(dir, line string) (output string, err error) {
	cmd := exec.Command(os.Getenv("ComSpec"))
	cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, u.Env, &syscall.SysProcAttr{CmdLine: `cmd /s /c "` + line + `"`}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestWindowsShellsRunWhatIsPrinted(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	_, skipOnce, _ := strings.Cut(u.run(u.shop, "ccx install"), "To do it once:")
	skipOnce, _, _ = strings.Cut(strings.TrimSpace(skipOnce), "\n")
	u.run(u.shop, "git commit --allow-empty -m second")
	if refusal := u.isRefused("push", u.shop, "git push"); !strings.Contains(refusal, skipOnce) {
		t.Errorf("%s is not in\n%s", skipOnce, refusal)
	}
	if out, err := u.inCmd(u.shop, skipOnce); err != nil || !strings.Contains(out, "lets this direct push") {
		t.Errorf("%s: %v\n%s", skipOnce, err, out)
	}

	banner := func(session string) string {
		verdict, err := u.As(session).Start(u.shop, "startup")
		if commands := testenv.Advice(verdict.Notice); err == nil && len(commands) == 1 {
			return commands[0]
		}
		t.Fatal(err, verdict)
		return ""
	}
	if out, err := u.inCmd(u.shop, banner("cmd")); err != nil {
		t.Errorf("cmd: %v\n%s", err, out)
	}
	if r := u.Script(u.shop, "-c", banner("sh")); r.Exit != 0 {
		t.Errorf("sh: %s", r)
	}
	if made := disk.List(filepath.Join(u.shop, ".claude", "worktrees"), "*"); len(made) != 2 {
		t.Errorf("made %q", made)
	}
}

func TestWindowsScriptsSetAWorktreeUp(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{"setup.cmd": "@echo ran> ran\r\n", "setup.ps1": "Set-Content ran ran\r\n"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			if filepath.Ext(name) == ".ps1" { // pwsh is not on PATH
				testenv.Needs(t, testenv.Having("Windows PowerShell", u.Exec(u.home, nil, u.Env.PowerShell(), "-Command", "1").Stdout != ""))
			}
			u.write(filepath.Join(u.shop, name), script)
			u.write(filepath.Join(u.shop, "ccx.config.json"), `{"setupHook": "`+name+`"}`)
			u.run(u.shop, "ccx worktree new task")
			u.holds(filepath.Join(u.wt, "ran"), "ran\r\n")
		})
	}
}
