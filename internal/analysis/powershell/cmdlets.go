package powershell

import (
	"runtime"
	"slices"
	"sync"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

// cmdlet describes a cmdlet that changes files, or that scripts use to choose a folder.
type cmdlet struct {
	names string // its own, then its aliases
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
			for _, name := range argv.Word(c.names).Lower().Split(" ") {
				byName[name] = c
			}
		}
		return byName
	})
}

func cmdletTable() []cmdlet {
	onePath := signature{
		positional: pathParam, switches: "recurse",
		valued: filterParams + " stackname pathtype totalcount|first|head tail|last",
	}
	children := signature{
		positional: pathParam + " filter", switches: "recurse|s file directory|ad name",
		valued: "include exclude depth attributes",
	}
	process := signature{
		positional: "filepath|path argumentlist|args",
		valued:     "workingdirectory redirectstandardoutput|rso redirectstandarderror|rse windowstyle verb",
	}
	content := signature{positional: pathParam + " value", valued: filterParams}
	output := signature{positional: pathParam + "|filepath", valued: "inputobject variable delimiter depth", switches: "append"}
	transfer := signature{positional: pathParam + " destination", valued: filterParams, switches: "recurse"}
	archive := signature{positional: pathParam + " destinationpath", valued: "compressionlevel"}
	request := signature{positional: "uri", valued: "outfile method headers body"}
	definition := signature{positional: "name value", valued: "scope"}
	block := signature{
		positional: "process|scriptblock|expression|filterscript|parallel",
		valued:     "begin end argumentlist|args workingdirectory inputobject",
	}
	return []cmdlet{
		// Places
		{"Set-Location cd chdir sl", onePath, setLocation},
		{"Push-Location pushd", onePath, pushLocation},
		{"Pop-Location popd", onePath, popLocation},
		{"Get-Location pwd gl", onePath, getLocation},
		{"Join-Path", signature{positional: "path childpath", valued: "additionalchildpath"}, joinPath},
		{"Split-Path", signature{positional: pathParam, switches: "leaf parent"}, splitPath},
		{"Get-Item gi Resolve-Path rvpa Convert-Path cvpa", onePath, getItem},
		{"Test-Path", onePath, testPath},
		{"Get-Content gc cat type", onePath, getContent},
		{"Get-ChildItem gci ls dir", children, getChildItem},

		// Files
		{"Set-Content sc", content, setContent},
		{"Add-Content ac", content, addContent},
		{"Clear-Content clc", content, setContent},
		{"Out-File", output, outFile},
		{"Tee-Object tee", output, teeObject},
		{"Export-Csv epcsv", output, export},
		{"Export-Clixml", output, export},
		{"Start-Transcript", output, export},
		{"New-Item ni", signature{positional: "path", valued: "name itemtype|type value|target"}, newItem},
		{"mkdir md", signature{positional: "path", valued: "name"}, mkdir},
		{"Set-Item si", content, setItem},
		{"Remove-Item ri rm rmdir rd del erase", onePath, removeItem},
		{"Move-Item mi mv move", transfer, transferItem("mv")},
		{"Copy-Item cpi cp copy", transfer, transferItem("cp")},
		{"Rename-Item rni ren", signature{positional: pathParam + " newname"}, renameItem},
		{"Expand-Archive", archive, expandArchive},
		{"Compress-Archive", archive, writesTo("destinationpath")},
		{"Invoke-WebRequest iwr curl wget", request, writesTo("outfile")},
		{"Invoke-RestMethod irm", request, writesTo("outfile")},
		{"New-TemporaryFile", onePath, newTemporaryFile},

		// Running things
		{"New-Object", signature{positional: "typename argumentlist|args"}, newObject},
		{"Invoke-Expression iex", signature{positional: "command"}, invokeExpression},
		{"Invoke-Command icm Measure-Command", block, invokeCommand},
		{"Start-Job sajb Start-ThreadJob", block, startJob},
		{"ForEach-Object foreach %", block, forEachObject},
		{"Start-Process saps start", process, startProcess},
		{"Set-Alias sal New-Alias nal", definition, sets(aliases)},
		{"Set-Variable set sv New-Variable nv", definition, sets("")},
		{"Get-Command gcm", signature{positional: "name"}, getCommand},

		// Passing things on
		{"Get-Date Get-Random New-Guid", signature{}, givesSome},
		{"Write-Output echo write", signature{passesOn: true}, writeOutput},
		{"Where-Object where ?", signature{positional: "property|filterscript value"}, whereObject},
		{"Select-Object select", signature{positional: "property", valued: "expandproperty first last skip index"}, selectObject},
		{"Sort-Object sort Get-Unique", signature{}, givesUnknown},
		{"Out-String", signature{}, outString},
		{"Out-Null Out-Host Write-Host Write-Warning Write-Verbose Start-Sleep", signature{}, givesNothing},
	}
}

// cmdletNamed finds a cmdlet by its name or an alias.
func cmdletNamed(name argv.Word, args []given) (cmdlet, bool) {
	name = name.Lower()
	if name.HasPrefix("microsoft.powershell.") {
		name = name.Base()
	}
	// These are aliases on Windows alone. Elsewhere they are programs, unless they are called as only a cmdlet is.
	if name.In("cat cp ls mkdir mv rm rmdir sort tee") && runtime.GOOS != "windows" && !slices.ContainsFunc(args, isForCmdlet) {
		return cmdlet{}, false
	}
	if name.In("curl wget") && !isWebRequest(args) {
		return cmdlet{}, false
	}
	known, ok := cmdlets()[name]
	return known, ok
}

// isWebRequest reports whether curl or wget is the alias that Windows PowerShell 5.1 has. In later versions they are programs.
func isWebRequest(args []given) bool {
	hasOptions := false
	for _, arg := range args {
		name := arg.parameter.Lower()
		if len(name) > 3 && argv.Word("-outfile").HasPrefix(name) || name.In("-uri -usebasicparsing -method -headers -body") {
			return true
		}
		hasOptions = hasOptions || name != "" || arg.value.text().HasPrefix("-")
	}
	return runtime.GOOS == "windows" && !hasOptions
}

func isForCmdlet(arg given) bool {
	return arg.commas || arg.parameter.Lower().In("-recurse -force -path -literalpath -destination -filepath -append -whatif -erroraction")
}
