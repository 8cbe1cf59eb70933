package effects

import (
	"cmp"
	"strings"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/overlay"
)

// The programs that pack, unpack and download files.

// oldTarOptions spells "tar xf FILE" with dashes.
func oldTarOptions(words []argv.Word) []argv.Word {
	if len(words) == 0 || words[0].HasPrefix("-") {
		return words
	}
	var dashed []argv.Word
	rest := words[1:]
	for _, letter := range words[0] {
		dashed = append(dashed, "-"+argv.Word(letter))
		if strings.ContainsRune("fCTX", letter) && len(rest) > 0 {
			dashed, rest = append(dashed, rest[0]), rest[1:]
		}
	}
	return append(dashed, rest...)
}

func tar(c fileCall) {
	switch dir := cmp.Or(c.Value("directory"), "."); {
	case c.Has("create"):
		c.writeAll(c.Value("file"))
		for _, member := range c.Operands {
			if c.Has("remove-files") {
				c.remove(Move, dir+"/"+member, true)
			}
		}
	case c.Has("extract") && len(c.Operands) == 0:
		c.fill(dir)
	case c.Has("extract"):
		for _, member := range c.Operands {
			c.copy(argv.Unknown, c.resolve(dir+"/"+member), !member.Base().Contains("."))
		}
	}
}

func unzip(c fileCall) {
	if len(c.Operands) > 0 {
		c.fill(c.Value("d"))
	}
}

// packs simulates a compressor, which replaces each file by one with a suffix, or without its last one.
func packs(suffix argv.Word) func(fileCall) {
	return func(c fileCall) {
		for _, name := range without(c.Operands, func(w argv.Word) bool { return w == "-" }) {
			if c.disk.Type(c.resolve(name)) == overlay.Folder {
				c.alter(name, true)
				continue
			}
			if !c.Has("keep") {
				c.remove(Remove, name, false)
			}
			if dot := strings.LastIndexByte(string(name), '.'); dot > 0 && (suffix == "" || c.Has("decompress")) {
				c.writeAll(name[:dot])
			} else {
				c.writeAll(name + suffix)
			}
		}
	}
}

// download is the name under which a program saves what it fetches.
func (c fileCall) download() argv.Word {
	for _, operand := range c.Operands {
		if address, _, _ := operand.Cut("?"); address.Contains("://") {
			return address.Base()
		}
	}
	return argv.Unknown
}

func curl(c fileCall) {
	c.Dir = c.resolve(cmp.Or(c.Value("output-dir"), "."))
	writesOutput(c)
	if c.Has("remote-name") {
		c.writeAll("./" + c.download())
	}
}

func wget(c fileCall) {
	writesOutput(c)
	if !c.Has("output") && len(c.Operands) > 0 {
		c.writeAll(cmp.Or(c.Value("directory-prefix"), ".") + "/" + c.download())
	}
}
