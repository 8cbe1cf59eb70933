package gate

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"ccx/internal/agent"
	"ccx/internal/analysis/effects"
	"ccx/internal/rules"
	"ccx/internal/store/exceptions"
)

// timeLimit leaves a wide margin before the client would kill the hook, which it does in silence.
const timeLimit = 15 * time.Second

var (
	errBug  = errors.New("ccx hit a bug")
	errSlow = errors.New("judging it takes too long")
)

// judgement is what the rules make of a call.
type judgement struct {
	effects  []effects.Effect
	verdicts []rules.Verdict
	allowed  *exceptions.Call // if a person has let it through
}

func (j judgement) refused() bool { return slices.ContainsFunc(j.verdicts, rules.Verdict.Refuses) }

// judge puts a session's call before the rules.
func judge(s rules.Session) judgement {
	return within(timeLimit, func() (j judgement) {
		j.effects, j.verdicts = s.Judge()
		return j
	})
}

// unlessBug returns a panic as an error. Go would exit 2, at which the client blocks a call or drops a prompt.
func unlessBug(work func()) (bug error) {
	defer func() {
		if r := recover(); r != nil {
			bug = fmt.Errorf("%w: %v", errBug, r)
			slog.Debug("panic", "value", r, "stack", string(debug.Stack()))
		}
	}()
	work()
	return nil
}

// within lets a call pass as unchecked if judging it panics or takes too long.
func within(limit time.Duration, judge func() judgement) judgement {
	failed := func(cause error) judgement {
		return judgement{verdicts: []rules.Verdict{failure(agent.BeforeCall, cause)}}
	}
	done := make(chan judgement, 1)
	go func() {
		if bug := unlessBug(func() { done <- judge() }); bug != nil {
			done <- failed(bug)
		}
	}()
	select {
	case result := <-done:
		return result
	case <-time.After(limit):
		return failed(fmt.Errorf("%w: more than %v", errSlow, limit))
	}
}
