package effects

import (
	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/filter"
)

// fileCommand describes a program that changes the files it is given.
type fileCommand struct {
	options   argv.Spec // those that take a value or that matter
	unless    string    // options that make it harmless
	leading   bool      // its options end at the first operand
	runsCode  bool      // it is an interpreter, so it may change other files too
	normalise func([]argv.Word) []argv.Word
	act       func(fileCall)
}

const (
	transfer  argv.Spec = "target-directory|t= no-target-directory|T suffix|S= backup?"
	packer    argv.Spec = "stdout|to-stdout|c keep|k decompress|uncompress|d test|t list|l suffix|S= threads|T="
	ownership argv.Spec = "recursive|R reference= from="
)

var tarCommand = fileCommand{
	options: "extract|get|x create|append|update|c|r|u to-stdout|O file|f= directory|cd|C= exclude= include= files-from|T= " +
		"exclude-from|X= strip-components= transform= use-compress-program|I= format|H= options=",
	unless: "to-stdout", normalise: oldTarOptions, act: tar,
}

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
	"uniq":      {options: "f= s= w=", act: writesOperand(1)},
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
	"xcopy":    {normalise: windowsSwitches, unless: "/l /?", act: xcopy},
	"robocopy": {normalise: windowsSwitches, unless: "/l /?", act: robocopy},
	"ditto":    {options: "arch= bom= zlibCompressionLevel= h", unless: "h", act: ditto},
	"scp":      {options: "recursive|r P= i= o= F= J= l= c=", act: rsync},
	"rsync": {
		options: "recursive|r archive|a dry-run|n list-only rsh|e= exclude|exclude-from|filter|f= include|include-from|files-from= " +
			"delete|del|delete-after|delete-before|delete-during remove-source-files " +
			"chmod= chown= link-dest= timeout= bwlimit= max-size= min-size= port= log-file=",
		unless: "dry-run list-only", act: rsync,
	},

	"chmod":   {options: ownership, normalise: chmodMode, act: chmod},
	"chown":   {options: ownership, act: chmod},
	"chgrp":   {options: ownership, act: chmod},
	"chattr":  {options: ownership, normalise: chmodMode, act: chmod},
	"chflags": {options: ownership, act: chmod},

	"sed":  {options: filter.SedOptions, normalise: bsdSuffix, act: sed},
	"perl": {options: "in-place|i? script|e|E= I= M? m? F? x? C? d? D? V?", leading: true, runsCode: true, act: inPlace},
	"ruby": {options: "in-place|i? script|e= I= r= C= E= F? x? W?", leading: true, runsCode: true, act: inPlace},
	"awk":  {options: filter.AwkOptions, leading: true, act: awk},
	"yq":   {options: "in-place|inplace|i output-format|o= input-format|p= indent|I=", normalise: yqCommand, act: yq},
	"sd":   {options: "preview|p flags|f= n=", unless: "preview", act: sd},
	"ex":   {options: "c= cmd= u= S=", act: vim},
	"vi":   {options: "c= cmd= u= S=", act: vim},
	"vim":  {options: "c= cmd= u= S=", act: vim},
	"ed":   {options: "prompt|p=", act: writesOperands},
	"patch": {
		options: "dry-run|check|C|v strip|p= directory|d= input|i= output|o= fuzz|F= reject-file|r= suffix|z= prefix|B=",
		unless:  "dry-run", act: patch,
	},

	"tar":     tarCommand,
	"bsdtar":  tarCommand,
	"unzip":   {options: "d= P= l t p c v Z", unless: "l t p c v Z", act: unzip},
	"zip":     {options: "P= b= n=", unless: "s T", act: writesOperand(0)},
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
