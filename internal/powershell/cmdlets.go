package powershell

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

// cmdlet describes one that changes files, or on which scripts base where they go.
type cmdlet struct {
	name string // and its aliases, until the table is built
	signature
	run func(call) flow.Truth
}

const (
	pathParam    = "path|literalpath|lp|pspath"
	filterParams = "filter include exclude"
)

// cmdlets finds a cmdlet by any of its names in lower case. It is set by init,
// because the scripts that some cmdlets run lead back to it.
var cmdlets func() map[argv.Word]cmdlet

func init() {
	cmdlets = sync.OnceValue(func() map[argv.Word]cmdlet {
		byName := map[argv.Word]cmdlet{}
		for _, c := range cmdletTable() {
			names := strings.Fields(c.name)
			c.name = names[0]
			for _, name := range names {
				byName[argv.Word(name).Lower()] = c
			}
		}
		return byName
	})
}

func cmdletTable() []cmdlet {
	onePath := signature{positional: pathParam, valued: filterParams + " stackname pathtype totalcount|first|head tail|last", switches: "recurse"}
	children := signature{positional: pathParam + " filter", valued: "include exclude depth attributes", switches: "recurse|s file directory|ad name"}
	process := signature{
		positional: "filepath|path argumentlist|args",
		valued:     "workingdirectory redirectstandardoutput|rso redirectstandarderror|rse windowstyle verb",
	}
	content := signature{positional: pathParam + " value", valued: filterParams}
	outFile := signature{positional: pathParam + "|filepath", valued: "inputobject variable delimiter depth", switches: "append"}
	transfer := signature{positional: pathParam + " destination", valued: filterParams, switches: "recurse"}
	archive := signature{positional: pathParam + " destinationpath", valued: "compressionlevel"}
	block := signature{positional: "process|scriptblock|expression|filterscript|parallel", valued: "begin end argumentlist|args workingdirectory inputobject"}
	return []cmdlet{
		// Places
		{"Set-Location cd chdir sl", onePath, setLocation},
		{"Push-Location pushd", onePath, setLocation},
		{"Pop-Location popd", onePath, popLocation},
		{"Get-Location pwd gl", onePath, func(c call) flow.Truth { return c.gives(places(c.Dir)) }},
		{"Join-Path", signature{positional: "path childpath", valued: "additionalchildpath"}, joinPath},
		{"Split-Path", signature{positional: pathParam, switches: "leaf parent"}, splitPath},
		{"Get-Item gi Resolve-Path rvpa Convert-Path cvpa", onePath, getItem},
		{"Test-Path", onePath, testPath},
		{"Get-Content gc cat type", onePath, getContent},
		{"Get-ChildItem gci ls dir", children, getChildItem},

		// Files
		{"Set-Content sc", content, setContent},
		{"Add-Content ac", content, setContent},
		{"Clear-Content clc", content, setContent},
		{"Out-File", outFile, outputFile},
		{"Tee-Object tee", outFile, outputFile},
		{"Export-Csv epcsv", outFile, outputFile},
		{"Export-Clixml", outFile, outputFile},
		{"Start-Transcript", outFile, outputFile},
		{"New-Item ni", signature{positional: "path", valued: "name itemtype|type value|target"}, newItem},
		{"mkdir md", signature{positional: "path", valued: "name"}, newItem},
		{"Set-Item si", content, setItem},
		{"Remove-Item ri rm rmdir rd del erase", onePath, removeItem},
		{"Move-Item mi mv move", transfer, transferItem("mv")},
		{"Copy-Item cpi cp copy", transfer, transferItem("cp")},
		{"Rename-Item rni ren", signature{positional: pathParam + " newname"}, renameItem},
		{"Expand-Archive", archive, expandArchive},
		{"Compress-Archive", archive, writesTo("destinationpath")},
		{"Invoke-WebRequest iwr", signature{positional: "uri", valued: "outfile method headers body"}, writesTo("outfile")},
		{"Invoke-RestMethod irm", signature{positional: "uri", valued: "outfile method headers body"}, writesTo("outfile")},
		{"New-TemporaryFile", onePath, func(c call) flow.Truth { return c.gives(places(c.tempFile())) }},

		// Running things
		{"New-Object", signature{positional: "typename argumentlist|args"}, newObject},
		{"Invoke-Expression iex", signature{positional: "command"}, invokeExpression},
		{"Invoke-Command icm Measure-Command", block, invokeCommand},
		{"Start-Job sajb Start-ThreadJob", block, startJob},
		{"ForEach-Object foreach %", block, forEachObject},
		{"Start-Process saps start", process, startProcess},
		{"Set-Alias sal New-Alias nal", signature{positional: "name value", valued: "scope"}, sets("alias:")},
		{"Set-Variable set sv New-Variable nv", signature{positional: "name value", valued: "scope"}, sets("")},
		{"Get-Command gcm", signature{positional: "name"}, func(c call) flow.Truth { return c.gives(places(c.arg("name").text())) }},

		// Passing things on
		{"Get-Date Get-Random New-Guid", signature{}, func(c call) flow.Truth { return c.gives(texts(argv.Some)) }},
		{"Write-Output echo write", signature{passesOn: true}, func(c call) flow.Truth { return c.gives(slices.Concat(c.rest, c.in)) }},
		{"Where-Object where ?", signature{positional: "property|filterscript value"}, whereObject},
		{"Select-Object select", signature{positional: "property", valued: "expandproperty first last skip index"}, selectObject},
		{"Sort-Object sort", signature{positional: "property", switches: "descending"}, sortObject},
		{"Get-Unique Out-String", signature{}, func(c call) flow.Truth { return c.gives(c.in) }},
		{"Out-Null Out-Host Write-Host Write-Warning Write-Verbose Start-Sleep", signature{}, func(c call) flow.Truth { return c.gives(nil) }},
	}
}

func (c call) gives(v value) flow.Truth {
	c.emit(v)
	return flow.True
}

func invokeExpression(c call) flow.Truth {
	script := argv.Join(c.piped("command").words(), "\n")
	c.in = nil
	return c.script(script)
}

func invokeCommand(c call) flow.Truth {
	body := c.arg("process").first().block
	if body == nil {
		return flow.Maybe
	}
	var args []given
	for _, it := range c.arg("argumentlist") {
		args = append(args, given{value: value{it}})
	}
	return c.invoke(body, args, false)
}

func startJob(c call) flow.Truth {
	if c.scope = c.with(c.Fork()); c.has("workingdirectory") {
		c.enter(c.arg("workingdirectory").text())
	}
	return invokeCommand(c)
}

func forEachObject(c call) flow.Truth {
	c.in = c.piped("inputobject")
	for _, it := range slices.Concat(c.arg("begin"), c.arg("process"), c.rest, c.arg("end")) {
		if it.block == nil {
			return c.gives(c.property(it.text))
		}
		c.each(it.block)
	}
	return flow.Maybe
}

func (c call) property(name argv.Word) (v value) {
	for _, it := range c.in {
		v = append(v, c.member(it, name.Lower(), make([]value, 2))...)
	}
	return c.afford(v)
}

// whereObject passes on all that may meet its test.
func whereObject(c call) flow.Truth {
	test, operator := c.arg("property").first(), argv.Word("")
	for name := range c.bound {
		if !name.In("property value") {
			operator = name
		}
	}
	for _, it := range c.in {
		one := c
		one.in = value{it}
		c.set("_", one.in)
		result := one.property(test.text)
		if one.in = nil; test.block != nil {
			result = test.block.eval(one.scope)
		} else if operator != "" {
			result = c.operate(operator, result, c.arg("value"))
		}
		if c.Budget.Spend(1) && result.truth() != flow.False {
			c.emit(value{it})
		}
	}
	return flow.True
}

func sortObject(c call) flow.Truth {
	c.shuffled = c.shuffled || c.has("property") && !c.arg("property").text().Lower().In("name fullname")
	slices.SortStableFunc(c.in, func(a, b item) int { return strings.Compare(string(a.text), string(b.text)) })
	if c.has("descending") {
		slices.Reverse(c.in)
	}
	return c.gives(c.in)
}

func selectObject(c call) flow.Truth {
	for _, param := range []argv.Word{"skip", "first", "last"} {
		n, err := strconv.Atoi(string(c.arg(param).text()))
		if n = min(max(n, 0), len(c.in)); err == nil && !c.shuffled && c.in.text().Known() {
			c.in = map[argv.Word]value{"skip": c.in[n:], "first": c.in[:n], "last": c.in[len(c.in)-n:]}[param]
		}
	}
	if c.has("expandproperty") {
		c.in = c.property(c.arg("expandproperty").text())
	}
	return c.gives(c.in)
}

func startProcess(c call) flow.Truth {
	c.scope = c.with(c.Fork())
	c.write(c.name, c.paths(slices.Concat(c.arg("redirectstandardoutput"), c.arg("redirectstandarderror")), false), nil, false)
	if c.has("workingdirectory") && c.enter(c.arg("workingdirectory").text()) == flow.False {
		return flow.False
	}
	c.program(c.arg("filepath").text(), []given{{value: texts(splitLine(c.arg("argumentlist").text())...)}})
	return flow.Maybe
}

func sets(drive string) func(call) flow.Truth {
	return func(c call) flow.Truth {
		c.set(named(drive+string(c.arg("name").text())), c.piped("value"))
		return flow.True
	}
}
