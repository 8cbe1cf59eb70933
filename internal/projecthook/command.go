package projecthook

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ccx/internal/policy"
	"ccx/internal/sys/text"
)

// command is the text of a hook's "run", cut at each place where the files go.
type command []string

// parseCommand allows the files only where a list of quoted names is safe: as a whole word of the command itself.
func parseCommand(run string) (command, error) {
	file, err := parseShell(run)
	if err != nil {
		return nil, fmt.Errorf("has a command that the shell cannot read: %w", err)
	}
	var places []*syntax.Word
	spellings := []string{policy.FilesWord, `"` + policy.FilesWord + `"`, `'` + policy.FilesWord + `'`}
	syntax.Walk(file, func(node syntax.Node) bool {
		var words []*syntax.Word
		switch node := node.(type) {
		case *syntax.CmdSubst:
			return !node.Backquotes // a backquote in a name would end it
		case *syntax.Redirect:
			return node.Hdoc == nil
		case *syntax.CallExpr:
			words = node.Args
		case *syntax.WordIter:
			words = node.Items
		}
		for _, word := range words {
			if slices.Contains(spellings, run[word.Pos().Offset():word.End().Offset()]) {
				places = append(places, word)
			}
		}
		return true
	})
	slices.SortFunc(places, func(a, b *syntax.Word) int { return cmp.Compare(a.Pos().Offset(), b.Pos().Offset()) })
	var parts command
	done := uint(0)
	for _, word := range places {
		parts, done = append(parts, run[done:word.Pos().Offset()]), word.End().Offset()
	}
	if len(parts) != policy.CountFilesWords(run) {
		return nil, errors.New("must have " + policy.FilesWord + " as a word of its own; inside other text, a name could become a command")
	}
	return append(parts, run[done:]), nil
}

func parseShell(script string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(script), "")
}

// with is the command for some files.
func (c command) with(files []string) string {
	quoted := make([]string, len(files))
	for i, file := range files {
		quoted[i] = text.POSIX(file)
	}
	return strings.Join(c, strings.Join(quoted, " "))
}

// batches splits files so that each lot fits on a command line, some number of times over. No name can pass for an option.
func batches(files []string, times int) (all [][]string) {
	room := 60_000 // Linux allows one argument 128 KiB, and the command itself may have half of that
	if runtime.GOOS == "windows" {
		room = 7000 // many tools there start through cmd, which allows 8191 characters
	}
	used := room
	for _, file := range files {
		if strings.ContainsAny(file[:1], "-+@") {
			file = "./" + file
		}
		size := (len(text.POSIX(file)) + 1) * times
		if used += size; used > room {
			all, used = append(all, nil), size
		}
		all[len(all)-1] = append(all[len(all)-1], file)
	}
	return all
}
