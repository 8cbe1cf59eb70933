package powershell

import (
	"slices"

	"ccx/internal/analysis/argv"
)

// table is a hash table as it is written.
type table []pair

type pair struct{ key, value expression }

// entries is a hash table as a value. Keys match in any case.
type entries []entry

type entry struct {
	key   argv.Word
	value value
}

func (t table) eval(s scope) value {
	e := make(entries, len(t))
	for i, p := range t {
		e[i] = entry{p.key.eval(s).text(), p.value.eval(s)}
	}
	return e.asValue()
}

func (e entries) asValue() value { return value{{text: argv.Unknown, entries: &e}} }

func (e entries) index(key argv.Word) int {
	return slices.IndexFunc(e, func(other entry) bool { return other.key.Lower() == key.Lower() })
}

// with returns a copy in which a key is set.
func (e entries) with(key argv.Word, v value) value {
	if i := e.index(key); i >= 0 {
		return slices.Replace(slices.Clone(e), i, i+1, entry{key, v}).asValue()
	}
	return append(slices.Clip(e), entry{key, v}).asValue()
}

func (e entries) member(name argv.Word) (v value) {
	if i := e.index(name); i >= 0 && name.Exact() {
		return e[i].value
	}
	for _, each := range e {
		switch name {
		case "keys":
			v = append(v, item{text: each.key})
		case "values":
			v = append(v, each.value...)
		case "getenumerator":
			v = append(v, entries{{"key", texts(each.key)}, {"name", texts(each.key)}, {"value", each.value}}.asValue()...)
		}
	}
	if v == nil {
		return unknown
	}
	return v
}
