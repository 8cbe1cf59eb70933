package cli

import (
	"errors"
	"path/filepath"

	"ccx/internal/policy"
	"ccx/internal/projecthook"
	"ccx/internal/rules"
	"ccx/internal/sys/disk"
	"ccx/internal/sys/jsonfile"
	"ccx/internal/team/sequence"
)

// policyCheck stands where a rule's id would in the result of ccx check.
const policyCheck rules.ID = "policy"

// checkPolicies validates the policy of the checkout, which is the one under review. The primary's decides
// what else is checked, so if that is another file and cannot be used, it is reported too.
func (a app) checkPolicies(w openRepo, result *checkResult) {
	own := filepath.Join(w.here.Root, policy.FileName)
	if w.here.Root != "" && disk.Exists(own) {
		pol, err := policy.LoadFile(own)
		result.Findings = append(result.Findings, policyFindings(policy.FileName, pol, err)...)
		declared, _ := projecthook.ReadIn(w.here.Root, a.Env)
		for _, fault := range declared.Faults {
			result.Findings = append(result.Findings, policyFinding(policy.FileName, fault))
		}
		if err := pol.Accepts(a.Version); err != nil {
			fault := pol.FaultAt("it requires ccx "+pol.Requires+", and this is "+a.Version, "requires")
			result.Findings = append(result.Findings, policyFinding(policy.FileName, fault))
		}
		for _, warning := range append(pol.UnknownKeys(), ignoredModes(pol)...) {
			result.Warnings = append(result.Warnings, policyFinding(policy.FileName, warning))
		}
		result.Ran = append(result.Ran, policyCheck)
	}
	if w.here.Root != w.Primary {
		result.Findings = append(result.Findings, policyFindings(filepath.Join(w.Name(), policy.FileName), w.Policy, w.policyErr)...)
	}
}

// ignoredModes is rules.IgnoredModes with line numbers.
func ignoredModes(pol policy.Policy) (faults []*jsonfile.Fault) {
	for _, id := range pol.RuleIDs() {
		for _, warning := range rules.IgnoredModes(policy.Policy{Rules: map[rules.ID]policy.Mode{id: pol.Rules[id]}, Hooks: pol.Hooks}) {
			faults = append(faults, pol.FaultAt(warning, "rules", string(id)))
		}
	}
	return faults
}

// policyFindings lists what keeps a policy from being used. err is the error from loading it.
func policyFindings(file string, pol policy.Policy, err error) (findings []checkFinding) {
	if err != nil {
		return []checkFinding{policyFinding(file, err)}
	}
	for _, kind := range pol.SequenceKinds() {
		if err := sequence.Validate(kind, pol.Sequences[kind]); err != nil {
			findings = append(findings, policyFinding(file, pol.FaultAt("sequence "+kind+": "+err.Error(), "sequences", kind)))
		}
	}
	return findings
}

func policyFinding(file string, err error) checkFinding {
	if fault, ok := errors.AsType[*jsonfile.Fault](err); ok {
		return checkFinding{Rule: policyCheck, File: file, Line: fault.Line, Detail: file + ", " + fault.Error()}
	}
	return checkFinding{Rule: policyCheck, File: file, Detail: err.Error()} // it names the file
}
