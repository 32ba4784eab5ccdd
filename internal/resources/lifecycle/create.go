package lifecycle

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

func (r *managed[M, O]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, _ := r.decode(ctx, req.Config.Raw, &resp.Diagnostics)
	planned, _ := r.decode(ctx, req.Plan.Raw, &resp.Diagnostics)
	ctx, s, end := r.beginApply(ctx, "create", planned, record{}, &resp.Diagnostics)
	if s == nil {
		return
	}
	defer end()
	defer notifyWatchers(r.engine.Plan(), PlannedOperation[M]{Operation: Create, Planned: planned}, &resp.Diagnostics)

	arguments := r.managedArguments(planned)
	object, err := r.create(ctx, s, Write[M, O]{
		Config: config, Planned: planned, Changed: arguments, Changes: r.unknownExcept(ctx, planned, arguments),
	})
	if err != nil {
		r.report(&resp.Diagnostics, "create", planned, err)
		return
	}

	remote := new(r.kind.Model(object))
	r.setProject(envaiclient.AwaitReply(ctx), s, remote)
	fillUnknowns(planned, remote)
	rec := record{SetsProject: r.setsProject(config)}
	r.recordOwner(envaiclient.AwaitReply(ctx), s, &rec)
	if lost := r.checkStored(&rec, planned, remote, arguments, &resp.Diagnostics); len(lost) > 0 {
		// Delete the object again. In the state it would be tainted, and every later apply would fail
		// in the same way when it replaced it.
		cleanup, cancel := envaiclient.ForCleanup(ctx)
		defer cancel()
		err := r.remove(cleanup, s, Deletion[M, O]{Prior: planned, Current: object, Diagnostics: &resp.Diagnostics})
		if err == nil {
			r.reportLost(planned, lost, "It has been deleted again. Correct the configuration and apply.", &resp.Diagnostics)
			return
		}
		r.reportLost(planned, lost, fmt.Sprintf("It is in the state, tainted, because it could not be deleted again: %v", err), &resp.Diagnostics)
	}

	// The object exists, so it is saved in the state even if a later step fails.
	r.encode(ctx, &resp.State.Raw, planned, &resp.Diagnostics)
	r.setIdentity(ctx, resp.Identity, planned)
	r.noteCreated(planned)
	if finisher, ok := r.kind.(CreateFinisher[M]); ok {
		if rec.Note, err = finisher.AfterCreate(ctx, s, planned); err != nil {
			r.report(&resp.Diagnostics, "finish creating", planned, err)
		}
	}
	rec.save(ctx, resp.Private, &resp.Diagnostics)
}

func (r *managed[M, O]) create(ctx context.Context, s *session.Session, write Write[M, O]) (O, error) {
	if custom, ok := r.kind.(CustomCreator[M, O]); ok {
		return custom.CustomCreate(ctx, s, write)
	}
	return r.kind.Collection(s, write.Planned).Create(ctx, inventory.Write[O]{
		Name: r.nameOf(write.Planned),
		Send: func(ctx context.Context) (O, error) { return r.kind.(Creator[M, O]).Create(ctx, s, write) },
		MatchesStored: func(object O) bool {
			return containsSentValues(write.Planned, new(r.kind.Model(object)), write.Changed)
		},
	})
}

// fillUnknowns copies the server's value into each attribute that is unknown in the plan.
func fillUnknowns[M any](planned, remote *M) {
	for _, name := range values.Names[M]() {
		if values.Get(planned, name).IsUnknown() {
			values.Copy(planned, remote, name)
		}
	}
}
