package lifecycle

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

const recordKey = "envai"

// record is an object's private state. It is part of the state format.
type record struct {
	// Owner is the project that has the object. On the older API it is a user.
	Owner string `json:"owner"`
	// Company is the owner's company. It is recorded for a project that is reached
	// through a login, to prove later that the project was deleted.
	Company string `json:"company,omitempty"`
	// SetsProject is true if the configuration set project_id at the last create or update.
	SetsProject bool `json:"sets_project,omitempty"`
	// Gone marks an object that was found missing. It reaches the state only under on_drift = "fail".
	Gone bool `json:"gone,omitempty"`
	// Note is what the kind's AfterCreate returned.
	Note string `json:"note,omitempty"`
	// Stored has a values.Fingerprint for each argument that a server may normalize. It identifies
	// what this server stored after the last write.
	Stored map[string]string `json:"stored,omitempty"`
	// Refreshed has the arguments whose value in the state came from a refresh and not from an apply,
	// each with a hash of the value that it replaced. `envai-tf pull` needs both to find the base of a merge.
	Refreshed map[string]string `json:"refreshed,omitempty"`
	// DestroyRefusal is what the kind's RefuseDestroy returned. It is set only in plans.
	DestroyRefusal string `json:"destroy_refusal,omitempty"`
	// Successor is what the kind's DescribeSuccessor returned. It is set only in plans.
	Successor string `json:"successor,omitempty"`
	// PlannedID is the id of the object that a plan may still replace.
	PlannedID string `json:"planned_id,omitempty"`
	// PlannedFor is the provider's project when a delete was planned. It is set only in plans.
	PlannedFor string `json:"planned_for,omitempty"`
}

// project returns the owner, or "" if that is not a project.
func (rec record) project() string {
	if envaiclient.IsProjectID(rec.Owner) {
		return rec.Owner
	}
	return ""
}

// PrivateState has the methods of the framework's private state, whose type is in an internal
// package.
type PrivateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// LoadPrivate decodes one key of the private state. A missing key gives the zero value.
func LoadPrivate[T any](ctx context.Context, private PrivateState, key string, diags *diag.Diagnostics) (loaded T) {
	raw, problems := private.GetKey(ctx, key)
	diags.Append(problems...)
	if len(raw) > 0 {
		if err := json.Unmarshal(raw, &loaded); err != nil {
			session.Report(diags, "Cannot read the private state", err)
		}
	}
	return loaded
}

// SavePrivate sets one key of the private state to value, as JSON.
func SavePrivate[T any](ctx context.Context, private PrivateState, key string, value T, diags *diag.Diagnostics) {
	raw, err := json.Marshal(value)
	if err != nil {
		session.Report(diags, "Cannot write the private state", err)
		return
	}
	diags.Append(private.SetKey(ctx, key, raw)...)
}

func loadRecord(ctx context.Context, private PrivateState, diags *diag.Diagnostics) record {
	return LoadPrivate[record](ctx, private, recordKey, diags)
}

func (rec *record) save(ctx context.Context, private PrivateState, diags *diag.Diagnostics) {
	SavePrivate(ctx, private, recordKey, rec, diags)
}

// rememberStored saves a fingerprint of what the server stored for each value that goes into
// the state.
func rememberStored[M any](rec *record, state, remote *M, arguments []string) {
	for _, name := range arguments {
		if fingerprint := values.Fingerprint(values.Get(state, name), values.Get(remote, name)); fingerprint != "" {
			if rec.Stored == nil {
				rec.Stored = map[string]string{}
			}
			rec.Stored[name] = fingerprint
		}
	}
}

// changedOutside lists the arguments that changed outside Terraform. A value that the server
// only normalized when it was written does not count.
func changedOutside[M any](rec *record, state, remote *M, arguments []string) []string {
	var changed []string
	for _, name := range values.DifferingAttributes(state, remote, arguments) {
		sent, stored := values.Get(state, name), values.Get(remote, name)
		fingerprint, remembered := rec.Stored[name]
		// Without a fingerprint, accept any normalization that a server is known to apply.
		if remembered && fingerprint != values.Fingerprint(sent, stored) || !remembered && !values.MayBeNormalizedTo(sent, stored) {
			changed = append(changed, name)
		}
	}
	return changed
}
