package main

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"ccx/internal/e2e/testenv"
)

const module = "../../.."

func TestEveryMutantStillFitsTheSource(t *testing.T) {
	t.Parallel()
	for _, m := range mutants() {
		if _, err := m.source(module); err != nil {
			t.Errorf("%s: %v", m.name, err)
		}
	}
}

// TestEveryMutantCompiles type-checks the one package that each mutant changes, which is far cheaper than building it.
func TestEveryMutantCompiles(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	check := typeChecker(t)
	for _, m := range mutants() {
		if err := check(m); err != nil {
			t.Errorf("%s: %v", m.name, err)
		}
	}
	broken := mutants()[0]
	broken.with += "; noSuchFunction()"
	if err := check(broken); err == nil || !strings.Contains(err.Error(), "undefined: noSuchFunction") {
		t.Errorf("a mutant that cannot compile gives: %v", err)
	}
}

// listed is what go list says of a package.
type listed struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
}

func listPackages(t *testing.T) map[string]listed {
	t.Helper()
	list := exec.Command("go", "list", "-deps", "-export", "-json=ImportPath,Dir,Export,GoFiles", "ccx/cmd/ccx")
	list.Stderr = t.Output()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string]listed{}
	for decoder := json.NewDecoder(strings.NewReader(string(out))); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages[p.ImportPath] = p
	}
	return packages
}

func typeChecker(t *testing.T) func(mutant) error {
	t.Helper()
	packages, positions := listPackages(t), token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", func(name string) (io.ReadCloser, error) {
		return os.Open(packages[name].Export)
	})}
	return func(m mutant) error {
		mutated, err := m.source(module)
		if err != nil {
			return err
		}
		p, ok := packages["ccx/"+path.Dir(m.file)]
		if !ok {
			return errors.New("ccx does not import the package of " + m.file)
		}
		var files []*ast.File
		for _, name := range p.GoFiles {
			source, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				return err
			}
			if name == path.Base(m.file) {
				source = mutated
			}
			file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			files = append(files, file)
		}
		_, err = config.Check(p.ImportPath, positions, files, nil)
		return err
	}
}
