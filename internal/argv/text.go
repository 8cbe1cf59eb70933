package argv

import "sync"

// Text is what flows through a pipe or lies in a file. Most of it is never
// looked at, so it is worked out on demand. A nil Text is Unknown.
type Text func() Word

// Fixed is the Text of a word.
func Fixed(w Word) Text { return func() Word { return w } }

// Lazy is a Text that is worked out once at most.
func Lazy(work func() Word) Text {
	return sync.OnceValue(func() Word { return Bounded(string(work())) })
}

// Read works the text out.
func (t Text) Read() Word {
	if t == nil {
		return Unknown
	}
	return t()
}

// Concat is one text after another.
func Concat(texts ...Text) Text {
	return sync.OnceValue(func() Word {
		words := make([]Word, len(texts))
		for i, text := range texts {
			words[i] = text.Read()
		}
		return Join(words, "")
	})
}
