// Command mutate proves the prover. It builds ccx with one thing broken at a time, and
// requires the doctor or else the tests to go red. Run it from the module's root.
//
// The breaks reach the compiler through go's -overlay, so no source file changes and the shipped binary has no switch.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"ccx/internal/e2e/testenv"
	"ccx/internal/rules"
	"ccx/internal/sys/jsonfile"
)

func main() {
	if err := run(strings.Join(os.Args[1:], " ")); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

// run tries the mutants that have some text in their name.
func run(only string) error {
	// A suite that is red anyway would kill them all.
	if killer, err := try(mutant{}); killer != "" || err != nil {
		return errors.Join(errors.New("ccx is red with nothing broken: "+killer), err)
	}
	killed, total := 0, 0
	for _, m := range mutants() {
		if !strings.Contains(m.name, only) {
			continue
		}
		killer, err := try(m)
		if err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
		total++
		if killer == "" {
			fmt.Printf("SURVIVED  %s\n", m.name)
			continue
		}
		killed++
		fmt.Printf("killed    %-46s by %s\n", m.name, killer)
	}
	fmt.Printf("killed %d out of %d\n", killed, total)
	if killed < total || total == 0 {
		return errors.New("the target is all")
	}
	return nil
}

// likelyKillers are run before the whole suite, which takes minutes.
const likelyKillers = "TestScripts|UnstagedPart|CommandGuards"

// try returns what went red, or "". A mutant that does not build is an error, not a kill.
func try(m mutant) (killer string, err error) {
	dir, err := os.MkdirTemp("", "ccx-mutant")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	overlay, err := m.overlay(".", dir)
	if err != nil {
		return "", err
	}
	goCommand := func(args ...string) ([]byte, error) {
		cmd := exec.Command("go", args...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOFLAGS="+os.Getenv("GOFLAGS")+" -overlay="+overlay) // the tests build ccx too
		return cmd.CombinedOutput()
	}
	binary := filepath.Join(dir, "bin", "ccx")
	if out, err := goCommand("build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "./cmd/ccx"); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	if killer, err = doctor(dir); killer != "" || err != nil {
		return killer, err
	}
	for _, tests := range []string{likelyKillers, ""} {
		out, err := goCommand("test", "-count=1", "-failfast", "-run", tests, "./...")
		if failed := regexp.MustCompile(`(?m)^--- FAIL: (\S+)`).FindSubmatch(out); failed != nil {
			return "the tests: " + string(failed[1]), nil
		} else if err != nil {
			return "", fmt.Errorf("%w\n%s", err, out)
		}
	}
	return "", nil
}

// doctor installs the ccx in dir/bin on a throwaway machine with every rule on, and examines it.
func doctor(dir string) (killer string, err error) {
	s, err := testenv.At(dir)
	if err != nil {
		return "", err
	}
	install := []string{"ccx install --repo proj"}
	for _, id := range rules.Table.Where(func(r rules.Rule) bool { return r.Default == rules.OptIn }).IDs() {
		install = append(install, string(id))
	}
	switch r := s.Try(testenv.Project + strings.Join(install, " --enable ") + " >&2 || :; ccx doctor"); r.Exit {
	case 0:
		return "", nil
	case 1:
		return "the doctor: " + regexp.MustCompile(`(?m)^(RED|OFF) +\w+ +[^,\n]*`).FindString(r.Stdout), nil
	default:
		return "", fmt.Errorf("the doctor is neither red nor green: %s", r)
	}
}

// source is the mutant's file with its break in place.
func (m mutant) source(root string) ([]byte, error) {
	source, err := os.ReadFile(filepath.Join(root, m.file))
	if n := strings.Count(string(source), m.old); n != 1 {
		return nil, errors.Join(fmt.Errorf("%s has %q %d times, not once", m.file, m.old, n), err)
	}
	return []byte(strings.Replace(string(source), m.old, m.with, 1)), nil
}

// overlay writes, in dir, the file that has go build the mutant from the module at root.
func (m mutant) overlay(root, dir string) (string, error) {
	replace := map[string]string{}
	if m.file != "" {
		source, err := m.source(root)
		if err != nil {
			return "", err
		}
		path, _ := filepath.Abs(filepath.Join(root, m.file))
		replace[path] = filepath.Join(dir, "mutated")
		if err := os.WriteFile(replace[path], source, 0o600); err != nil {
			return "", err
		}
	}
	path := filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, jsonfile.Marshal(struct{ Replace map[string]string }{replace}, ""), 0o600)
}
