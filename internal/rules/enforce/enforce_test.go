package enforce

import (
	"testing"
	"time"

	"ccx/internal/rules"
	"ccx/internal/store/home"
	"ccx/internal/store/receipts"
	"ccx/internal/sys/host"
	"ccx/internal/team"
)

func TestOnlyTheHookThatTakesANoteDeliversIt(t *testing.T) {
	t.Parallel()
	e := Enforcer{Host: host.Host{Now: time.Now}, Logs: home.Dir(t.TempDir()), Receipt: receipts.Receipt{Session: "me"}}
	notes := team.Notes(t.TempDir())
	post := rules.PostNote{Notes: notes, To: team.ToSession("me"), Note: team.Note{From: "there"}}
	if _, speaks := e.Apply(rules.Verdict{Decision: receipts.Allowed, Steps: []rules.Step{post}}); speaks {
		t.Error("a verdict that only has steps spoke")
	}
	delivery := rules.Verdict{Rule: rules.Announce, Decision: receipts.Delivered, Steps: []rules.Step{rules.TakeNote{Envelope: notes.Waiting()[0]}}}
	_, first := e.Apply(delivery)
	_, second := e.Apply(delivery)
	log, err := receipts.Read(e.Logs, receipts.Filter{})
	if !first || second || err != nil || len(log.Receipts) != 1 || log.Receipts[0].Session != "me" {
		t.Errorf("delivered: %v, then %v; receipts: %+v, %v", first, second, log, err)
	}
}
