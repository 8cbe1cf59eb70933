package client

import "slices"

// Tool is the name of one of the client's tools.
type Tool string

// The tools that rules judge.
const (
	Write         Tool = "Write"
	Edit          Tool = "Edit"
	MultiEdit     Tool = "MultiEdit" // only older clients have it
	NotebookEdit  Tool = "NotebookEdit"
	Bash          Tool = "Bash"
	Monitor       Tool = "Monitor"
	PowerShell    Tool = "PowerShell"
	Agent         Tool = "Agent"
	Workflow      Tool = "Workflow"
	EnterWorktree Tool = "EnterWorktree"
)

// Task is the older name of Agent.
const Task Tool = "Task"

// FileTools are those that change one file.
var FileTools = []Tool{Write, Edit, MultiEdit, NotebookEdit}

// ShellTools are those that run a command.
var ShellTools = []Tool{Bash, Monitor, PowerShell}

// EditsFile reports whether the tool is a file tool.
func (t Tool) EditsFile() bool { return slices.Contains(FileTools, t) }

// Tools lists every tool that ccx has classified: those that rules judge, and then those that need no rule.
var Tools = []Tool{
	Write, Edit, MultiEdit, NotebookEdit, Bash, Monitor, PowerShell, Agent, Workflow, EnterWorktree,
	"AskUserQuestion", "CronCreate", "CronDelete", "CronList", "DeferredToolPlaceholder", "EnterPlanMode", "ExitPlanMode",
	"ExitWorktree", "Glob", "Grep", "ListAgents", "Read", "ReportFindings", "ScheduleWakeup", "SendMessage", "Skill",
	"TaskCreate", "TaskGet", "TaskList", "TaskOutput", "TaskStop", "TaskUpdate", "TodoWrite", "ToolSearch", "WebFetch", "WebSearch",
}

// Classified reports whether ccx knows the tool.
func (t Tool) Classified() bool { return t == Task || slices.Contains(Tools, t) }
