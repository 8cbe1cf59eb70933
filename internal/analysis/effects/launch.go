package effects

import (
	"slices"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/bash"
	"ccx/internal/git/repo"
	"ccx/internal/sys/disk"
)

// readers are common programs that run nothing and write only to their output. Those with an option that writes a file are simulated.
const readers = "ls dir tree cat bat less more head tail wc grep egrep fgrep rg ag ack cut tr sort uniq comm join paste column fold nl " +
	"rev tac jq diff cmp file stat du df od hexdump strings md5sum sha1sum sha256sum shasum cksum base64 " +
	"printenv ps pgrep lsof uptime free tput clear cal expr bc man whereis ping dig nslookup"

// launch reports a program that ccx cannot see into, once for each folder that one runs in.
func (a *analyser) launch(cmd bash.Command) {
	a.handed = append(append(a.handed, cmd.Program), cmd.Args...)
	e := a.place(Effect{Kind: Launch, By: "a program"}, a.disk.Resolve(cmd.Dir, "."))
	if !a.has(Launch, e.Path) {
		a.emit(e)
	}
}

func (a *analyser) has(kind Kind, path string) bool {
	return slices.ContainsFunc(a.Effects, func(e Effect) bool { return e.Kind == kind && e.Path == path })
}

// findMentions reports each primary that a script names, if the script does anything that ccx cannot see or place.
// The name may be anywhere, as in inline Python or in a variable, so this goes by the text.
func (a *analyser) findMentions(script argv.Word, cwd string) {
	dirs := []string{cwd}
	unseen := false
	for _, e := range a.Effects {
		if unseen = unseen || e.Kind == Launch || e.Path == "" && !e.Global; e.Kind == Launch && e.Path != "" && e.Path != cwd {
			dirs = append(dirs, e.Path)
		}
	}
	if !unseen || len(a.Clones) == 0 {
		return
	}
	for _, path := range a.pathsIn(append(a.handed, script), dirs) {
		checkout, _ := repo.Find(disk.Resolve(path))
		if a.Clones.IsPrimary(checkout) && !a.has(Mention, checkout.Root) && !a.has(Launch, checkout.Root) {
			a.emit(Effect{Kind: Mention, By: "the command", Path: checkout.Root, Checkout: checkout})
		}
	}
}

// pathsIn picks, from some texts, what may be a path that leads out of the folders in which they are used.
func (a *analyser) pathsIn(texts []argv.Word, dirs []string) (paths []string) {
	const most = 200
	for _, text := range texts {
		for _, word := range pieces(string(text)) {
			for _, home := range []string{"~/", "$HOME/"} {
				if rest, found := strings.CutPrefix(word, home); found {
					word = a.Env.ShellHome() + "/" + rest
				}
			}
			if !disk.IsAbs(word) && word != ".." && !strings.HasPrefix(word, "../") && !strings.HasPrefix(word, `..\`) {
				continue
			}
			for _, dir := range dirs {
				if path := disk.Join(dir, word); len(path) < 4096 && !slices.Contains(paths, path) {
					paths = append(paths, path)
				}
				if len(paths) == most {
					return paths
				}
			}
		}
	}
	return paths
}

// pieces splits a text in each way that may leave a path whole. One may have spaces or a drive's colon,
// or be part of a word, as in -C/path, -v /path:/mount and file:///path.
func pieces(text string) []string {
	isPunctuation := func(r rune) bool { return strings.ContainsRune("\t\r\n\"'`=,;()[]{}<>|&", r) }
	all := strings.FieldsFunc(strings.ReplaceAll(text, "file://", " "), isPunctuation)
	for word := range strings.FieldsSeq(strings.Join(all, " ")) {
		if len(word) > 2 && word[0] == '-' {
			word = word[2:]
		}
		all = append(all, word)
		if strings.Contains(word, ":") && !strings.Contains(word, "://") {
			all = append(all, strings.Split(word, ":")...)
		}
	}
	return all
}
