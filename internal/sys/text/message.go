package text

import "strings"

// Message is one line for people, which may have a command in it. A terminal can break the prose, but never the command.
type Message struct{ Before, Command, After string }

// Prose is a message without a command.
func Prose(s string) Message { return Message{Before: s} }

// Run is a message that ends in a command. The lead includes the space or the indent before it.
func Run(lead, command string) Message { return Message{Before: lead, Command: command} }

// Prefix puts prose in front of a message.
func (m Message) Prefix(prose string) Message {
	m.Before = prose + m.Before
	return m
}

// Suffix puts prose at the end of a message.
func (m Message) Suffix(prose string) Message {
	m.After += prose
	return m
}

// String is the message as a pipe or a log gets it.
func (m Message) String() string { return m.Before + m.Command + m.After }

// MarshalText makes a message a plain string in JSON.
func (m Message) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads such a string back, as prose.
func (m *Message) UnmarshalText(data []byte) error {
	*m = Prose(string(data))
	return nil
}

// Messages is a text of several lines.
type Messages []Message

// Paragraph makes a message of each line of a text that has no command.
func Paragraph(prose string) (lines Messages) {
	for line := range strings.SplitSeq(prose, "\n") {
		lines = append(lines, Prose(line))
	}
	return lines
}

// String is the text as a pipe gets it, without a last newline.
func (lines Messages) String() string { return Screen{}.Fit(lines...) }

// MarshalText makes the text one string in JSON.
func (lines Messages) MarshalText() ([]byte, error) { return []byte(lines.String()), nil }
