package powershell

import (
	"slices"

	"ccx/internal/argv"
	"ccx/internal/flow"
)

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
	return c.invoke(body, spread(c.arg("argumentlist")), false)
}

func startJob(c call) flow.Truth {
	c.scope = c.fork()
	if c.has("workingdirectory") {
		c.enter(c.arg("workingdirectory").text())
	}
	return invokeCommand(c)
}

func startProcess(c call) flow.Truth {
	c.scope = c.fork()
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

func getCommand(c call) flow.Truth { return c.gives(places(c.arg("name").text())) }
