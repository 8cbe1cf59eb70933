package protocol

import (
	"ccx/internal/agent"
)

// The tools that rules judge.
const (
	Write         agent.Tool = "Write"
	Edit          agent.Tool = "Edit"
	MultiEdit     agent.Tool = "MultiEdit" // only older clients have it
	NotebookEdit  agent.Tool = "NotebookEdit"
	Bash          agent.Tool = "Bash"
	Monitor       agent.Tool = "Monitor"
	PowerShell    agent.Tool = "PowerShell"
	Agent         agent.Tool = "Agent"
	Workflow      agent.Tool = "Workflow"
	EnterWorktree agent.Tool = "EnterWorktree"
)

// Task is the older name of Agent.
const Task agent.Tool = "Task"

// Tools lists every tool that ccx has classified: those that rules judge, and then those that need no rule.
var Tools = []agent.Tool{
	Write, Edit, MultiEdit, NotebookEdit, Bash, Monitor, PowerShell, Agent, Workflow, EnterWorktree,
	"AskUserQuestion", "CronCreate", "CronDelete", "CronList", "DeferredToolPlaceholder", "EnterPlanMode", "ExitPlanMode",
	"ExitWorktree", "Glob", "Grep", "ListAgents", "Read", "ReportFindings", "ScheduleWakeup", "SendMessage", "Skill",
	"TaskCreate", "TaskGet", "TaskList", "TaskOutput", "TaskStop", "TaskUpdate", "TodoWrite", "ToolSearch", "WebFetch", "WebSearch",
}
