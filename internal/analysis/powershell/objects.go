package powershell

import (
	"maps"
	"slices"
	"strconv"

	"ccx/internal/analysis/argv"
	"ccx/internal/analysis/flow"
)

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
		v = append(v, c.member(it, name.Lower(), nil)...)
	}
	return c.withinBudget(v)
}

// whereObject passes on all that may meet its test.
func whereObject(c call) flow.Truth {
	test, operator := c.arg("property").first(), argv.Word("")
	for _, name := range slices.Sorted(maps.Keys(c.bound)) {
		if !name.In("property value erroraction") {
			operator = name
		}
	}
	for _, it := range c.in {
		one := c
		one.in = value{it}
		c.set("_", one.in)
		result := one.property(test.text)
		one.in = nil
		if test.block != nil {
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

func selectObject(c call) flow.Truth {
	for name := range c.bound {
		if !name.In("property expandproperty first last skip erroraction") || name == "skip" && c.has("last") {
			return c.gives(unknown)
		}
	}
	if n, ok := c.count("skip"); ok {
		c.in = c.in[n:]
	}
	if n, ok := c.count("first"); ok {
		c.in = c.in[:n]
	}
	if n, ok := c.count("last"); ok {
		c.in = c.in[len(c.in)-n:]
	}
	if c.has("expandproperty") {
		c.in = c.property(c.arg("expandproperty").text())
	}
	return c.gives(c.in)
}

// count reads a number of input objects. It is of no use unless they are all known.
func (c call) count(param argv.Word) (n int, ok bool) {
	n, err := strconv.Atoi(string(c.arg(param).text()))
	return min(max(n, 0), len(c.in)), err == nil && c.in.text().Known()
}

func writeOutput(c call) flow.Truth  { return c.gives(slices.Concat(c.rest, c.in)) }
func outString(c call) flow.Truth    { return c.gives(texts(c.in.lines().Read())) }
func givesUnknown(c call) flow.Truth { return c.gives(unknown) }
func givesSome(c call) flow.Truth    { return c.gives(texts(argv.Some)) }
func givesNothing(call) flow.Truth   { return flow.True }
