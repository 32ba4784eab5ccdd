package lifecycle

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

const recordKey = "envai"

// record is an object's private state. It is part of the state format.
type record struct {
	// Owner is the project, or on the 65-operation API the user, that has the object.
	Owner string `json:"owner"`
	// Gone marks an object found missing under on_drift = "fail".
	Gone bool `json:"gone,omitempty"`
	// Note is the kind's own.
	Note string `json:"note,omitempty"`
}

// privateState is the framework's type, which it keeps in an internal package.
type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func loadRecord(ctx context.Context, private privateState, diags *diag.Diagnostics) record {
	raw, problems := private.GetKey(ctx, recordKey)
	diags.Append(problems...)
	var loaded record
	if len(raw) > 0 {
		if err := json.Unmarshal(raw, &loaded); err != nil {
			session.Report(diags, "Cannot read the private state", err)
		}
	}
	return loaded
}

func (rec record) save(ctx context.Context, private privateState, diags *diag.Diagnostics) {
	raw, err := json.Marshal(rec)
	if err != nil {
		session.Report(diags, "Cannot write the private state", err)
		return
	}
	diags.Append(private.SetKey(ctx, recordKey, raw)...)
}

// observe reads the object that prior describes, and brings rec's owner up to
// date. It answers inventory.ErrGone only on proof: to another project's
// credential every id is missing, and a tool's name leads to that project's tool.
func (r *managed[M, O]) observe(ctx context.Context, s *session.Session, prior *M, rec *record,
	read func(context.Context, string) (O, error),
) (*M, error) {
	object, readErr := read(ctx, values.GetString(prior, r.keyAttribute()))
	if readErr != nil && !errors.Is(readErr, inventory.ErrGone) || errors.Is(readErr, inventory.ErrEnded) {
		return nil, readErr // only its owner is shown an object that has ended
	}
	owner, err := s.Client.Owner(ctx)
	if err != nil {
		return nil, err
	}

	if readErr != nil {
		if owner == "" || owner != rec.Owner {
			return nil, wrongOwner(rec.Owner, owner)
		}
		return nil, readErr
	}
	remote := r.kind.Model(object)
	if owner != rec.Owner && values.GetString(&remote, "id") != values.GetString(prior, "id") {
		return nil, wrongOwner(rec.Owner, owner)
	}
	rec.Owner = cmp.Or(owner, rec.Owner) // the same id under a new owner is a server upgrade
	return &remote, nil
}

func wrongOwner(recorded, current string) error {
	const unknown = "an unknown project"
	return fmt.Errorf("it belongs to %s and was not found with this credential, which is for %s. "+
		"That does not prove it is gone, so the state is unchanged.\n\n"+
		"Use a key of the project that owns it, and set project_id if the key does not name one. "+
		"If it really is gone, forget it with `terraform state rm`",
		cmp.Or(recorded, unknown), cmp.Or(current, unknown))
}
