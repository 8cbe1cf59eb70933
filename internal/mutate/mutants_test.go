package main

import "testing"

func TestEveryMutantStillFitsTheSource(t *testing.T) {
	t.Parallel()
	for _, m := range mutants() {
		if _, err := m.overlay("../..", t.TempDir()); err != nil {
			t.Errorf("%s: %v", m.name, err)
		}
	}
}
