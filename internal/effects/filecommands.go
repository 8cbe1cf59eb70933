package effects

import (
	"cmp"
	"slices"
	"strings"

	"ccx/internal/argv"
	"ccx/internal/filter"
	"ccx/internal/overlay"
)

// fileCommand describes a program that changes the files it is given.
type fileCommand struct {
	options argv.Spec // those that take a value or that matter
	unless  string    // options that make it harmless
	leading bool      // its options end at the first operand
	free    bool      // it may do anything else besides
	respell func([]argv.Word) []argv.Word
	act     func(fileCall)
}

const (
	transfer  argv.Spec = "target-directory|t= no-target-directory|T suffix|S= backup?"
	packer    argv.Spec = "stdout|to-stdout|c keep|k decompress|uncompress|d test|t list|l suffix|S= threads|T="
	ownership argv.Spec = "recursive|R reference= from="
)

var fileCommands = map[argv.Word]fileCommand{
	"tee":    {options: "append|a", act: tee},
	"sponge": {options: "append|a", act: tee},
	"touch":  {options: "date|d= reference|r= t= A= time= no-create|c", act: touch},
	"dd":     {act: dd},

	"truncate":  {options: "size|s= reference|r=", act: writesOperands},
	"mkfifo":    {options: "mode|m=", act: writesOperands},
	"dos2unix":  {options: "info|i?", unless: "info", act: writesOperands},
	"unix2dos":  {options: "info|i?", unless: "info", act: writesOperands},
	"shred":     {options: "iterations|n= size|s=", act: writesOperands},
	"sort":      {options: "output|o= key|k= field-separator|t= buffer-size|S=", act: writesOutput},
	"shuf":      {options: "output|o= n= i=", act: writesOutput},
	"iconv":     {options: "output|o= f= t=", act: writesOutput},
	"uniq":      {options: "f= s= w=", act: func(c fileCall) { c.writeAll(c.Operand(1)) }},
	"fallocate": {options: "length|l= offset|o=", act: writesOperands},
	"split":     {options: "additional-suffix= lines|l= bytes|b= number|n= suffix-length|a= C= t=", act: split},

	"rm":        {options: "recursive|r|R", act: rm},
	"unlink":    {act: rm},
	"trash":     {act: rm},
	"trash-put": {act: rm},
	"rimraf":    {act: rm},
	"rename":    {options: "no-act|nono|n", unless: "no-act", act: rename},

	"cp":       {options: transfer + " recursive|archive|r|R|a symbolic-link|s link|l parents no-clobber|n", act: cp},
	"install":  {options: transfer + " mode|m= owner|o= group|g= directory|d", unless: "directory", act: cp},
	"mv":       {options: transfer + " no-clobber|n", act: mv},
	"ln":       {options: transfer + " symbolic|s relative|r no-dereference|n|h", act: ln},
	"link":     {act: ln},
	"xcopy":    {act: windowsCopy},
	"robocopy": {act: windowsCopy},
	"scp":      {options: "recursive|r P= i= o= F= J= l= c=", act: rsync},
	"rsync": {
		options: "recursive|r archive|a dry-run|n list-only rsh|e= exclude|exclude-from|filter|f= include|include-from|files-from= " +
			"delete|del|delete-after|delete-before|delete-during remove-source-files chmod= chown= link-dest= timeout= bwlimit= max-size= min-size= port= log-file=",
		unless: "dry-run list-only", act: rsync,
	},

	"chmod":  {options: ownership, respell: chmodMode, act: chmod},
	"chown":  {options: ownership, act: chmod},
	"chgrp":  {options: ownership, act: chmod},
	"chattr": {options: ownership, respell: chmodMode, act: chmod},

	"sed":  {options: filter.SedOptions, respell: bsdSuffix, act: sed},
	"perl": {options: "in-place|i? script|e|E= I= M? m? F? x? C? d? D? V?", leading: true, free: true, act: inPlace},
	"ruby": {options: "in-place|i? script|e= I= r= C= E= F? x? W?", leading: true, free: true, act: inPlace},
	"awk":  {options: filter.AwkOptions, leading: true, act: awk},
	"yq":   {options: "in-place|inplace|i output-format|o= input-format|p= indent|I=", respell: yqCommand, act: inPlace},
	"sd":   {options: "preview|p flags|f= n=", unless: "preview", act: func(c fileCall) { c.writeAll(c.After(2)...) }},
	"ex":   {options: "c= cmd= u= S=", act: vim},
	"vi":   {options: "c= cmd= u= S=", act: vim},
	"vim":  {options: "c= cmd= u= S=", act: vim},
	"ed":   {options: "prompt|p=", act: writesOperands},
	"patch": {
		options: "dry-run|check|C|v strip|p= directory|d= input|i= output|o= fuzz|F= reject-file|r= suffix|z= prefix|B=",
		unless:  "dry-run", act: patch,
	},

	"tar": {
		options: "extract|get|x create|append|update|c|r|u to-stdout|O file|f= directory|C= exclude= files-from|T= " +
			"exclude-from|X= strip-components= transform= use-compress-program|I= format|H=",
		unless: "to-stdout", respell: oldTarOptions, act: tar,
	},
	"unzip":   {options: "d= P= l t p c v Z", unless: "l t p c v Z", act: unzip},
	"zip":     {options: "P= b= n=", unless: "s T", act: func(c fileCall) { c.writeAll(c.Operand(0)) }},
	"bunzip2": {options: packer, unless: "stdout test list", act: packs("")},
	"gzip":    {options: packer, unless: "stdout test list", act: packs(".gz")},
	"bzip2":   {options: packer, unless: "stdout test list", act: packs(".bz2")},
	"xz":      {options: packer, unless: "stdout test list", act: packs(".xz")},
	"gunzip":  {options: packer, unless: "stdout test list", act: packs("")},
	"unxz":    {options: packer, unless: "stdout test list", act: packs("")},

	"curl": {
		options: "output|dump-header|cookie-jar|o|D|c= remote-name|O output-dir= header|H= data|d= request|X= user|u= form|F= " +
			"user-agent|A= referer|e= write-out|w= max-time|m= cookie|b= upload-file|T= proxy|x= C= K= r= E=",
		act: curl,
	},
	"wget": {options: "output|output-document|O= directory-prefix|P= spider o= a= t= T= U= i= e=", unless: "spider", act: wget},
}

func writesOperands(c fileCall) { c.writeAll(c.Operands...) }
func writesOutput(c fileCall)   { c.writeAll(c.Values("output")...) }

func tee(c fileCall) {
	for _, name := range c.Operands {
		text := c.Stdin
		if path := c.resolve(name); c.Has("append") && c.disk.Type(path) != overlay.Absent {
			text = argv.Concat(c.disk.Read(path), text)
		}
		c.put(c.resolve(name), text)
	}
}

func touch(c fileCall) {
	for _, name := range c.Operands {
		if c.disk.Type(c.resolve(name)) != overlay.Absent {
			c.alter(name, false)
		} else if !c.Has("no-create") {
			c.write(name, argv.Fixed(""))
		}
	}
}

func dd(c fileCall) {
	for _, operand := range c.Operands {
		if key, name, _ := operand.Cut("="); key == "of" {
			c.writeAll(name)
		}
	}
}

func windowsCopy(c fileCall) { c.copy(argv.Unknown, c.resolve(cmp.Or(c.Operand(1), ".")), true) }

func split(c fileCall) { c.writeAll(cmp.Or(c.Operand(1), "x") + argv.Unknown) }

func rm(c fileCall) {
	for _, name := range c.Operands {
		c.remove(Remove, name, c.Has("recursive") || c.Program.In("trash trash-put rimraf"))
	}
}

// chmodMode keeps a mode such as -x from being read as an option.
func chmodMode(words []argv.Word) []argv.Word {
	words = slices.Clone(words)
	for i, word := range words {
		if len(word) > 1 && word[0] == '-' && strings.ContainsRune("rwxXstia", rune(word[1])) {
			words[i] = "a" + word
		}
	}
	return words
}

func chmod(c fileCall) {
	names := c.After(1)
	if c.Has("reference") {
		names = c.Operands
	}
	for _, name := range names {
		c.alter(name, c.Has("recursive"))
	}
}

// bsdSuffix drops the backup suffix that the sed of macOS takes as a word of its own.
func bsdSuffix(words []argv.Word) []argv.Word {
	for i := 1; i < len(words)-2; i++ {
		if before := words[i-1]; before.HasPrefix("-") && before.Lower().HasSuffix("i") && words[i].HasPrefix(".") || words[i] == "" {
			return slices.Concat(words[:i], words[i+1:])
		}
	}
	return words
}

func sed(c fileCall) {
	script := filter.NewSed(c.Args)
	if c.writeAll(script.Writes()...); !c.Has("in-place") {
		return
	}
	for _, name := range script.Files {
		path, before := c.entry(name), c.disk.Read(c.resolve(name))
		if c.Has("follow-symlinks") {
			path = c.resolve(name)
		}
		c.put(path, argv.Concat(func() argv.Word { return script.Apply(c.tracer.Budget, before.Read()) }))
	}
}

// inPlace plays the editors that take a script and then files, and put a new file in the place of each.
func inPlace(c fileCall) {
	names := c.Operands
	if !c.Has("script", "file") {
		names = c.After(1)
	}
	for _, name := range names {
		switch {
		case !c.Has("in-place") && c.Program != "awk":
		case c.Program == "yq":
			c.writeAll(name)
		default:
			c.put(c.entry(name), nil)
		}
	}
}

func yqCommand(words []argv.Word) []argv.Word {
	if i := slices.IndexFunc(words, func(w argv.Word) bool { return w.In("e eval ea eval-all") }); i >= 0 {
		return slices.Concat(words[:i], words[i+1:])
	}
	return words
}

// vim takes an editor that is given commands to write the files that it opens.
func vim(c fileCall) {
	if c.Program == "ex" || c.Has("c", "cmd", "e", "s") || c.Operand(0).HasPrefix("+") {
		c.writeAll(slices.DeleteFunc(slices.Clone(c.Operands), func(w argv.Word) bool { return w.HasPrefix("+") })...)
	}
}

// rename plays both programs of that name: one takes an expression before the files, the other two texts.
func rename(c fileCall) {
	names := c.After(2)
	if c.Operand(0).Contains("/") {
		names = c.After(1)
	}
	for _, name := range names {
		c.remove(Move, name, true)
	}
}

func awk(c fileCall) {
	if c.writeAll(filter.AwkWrites(c.Operand(0))...); c.Value("include").HasPrefix("inplace") {
		c.Operands = slices.DeleteFunc(slices.Clone(c.Operands), func(w argv.Word) bool { return w != c.Operand(0) && w.Contains("=") })
		inPlace(c)
	}
}

func patch(c fileCall) {
	c.Dir = c.resolve(cmp.Or(c.Value("directory"), "."))
	if name := cmp.Or(c.Value("output"), c.Operand(0)); name != "" {
		c.writeAll(name)
	} else {
		c.fill(".")
	}
}
