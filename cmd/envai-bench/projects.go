package main

import (
	"context"
	"fmt"
	"strings"
)

// planProjects times plans that reach their agents through a login.
func planProjects(ctx context.Context, b *bench, r *report) error {
	if err := planManyProjects(ctx, b, r); err != nil {
		return err
	}
	return planLoginAgainstKey(ctx, b, r)
}

func (r *root) useLoginAlone() {
	delete(r.Env, "ENVAI_API_KEY")
	r.Env["ENVAI_EMAIL"], r.Env["ENVAI_PASSWORD"] = r.server.Credentials.Email, r.server.Credentials.Password
}

func planManyProjects(ctx context.Context, b *bench, r *report) error {
	const agents = 50
	projects := b.size(20)
	ours, err := b.newRoot()
	if err != nil {
		return err
	}
	defer ours.close()
	ours.useLoginAlone()

	var config strings.Builder
	for p := range projects {
		fmt.Fprintf(&config, "resource \"envai_project\" \"p%d\" {\n  company_id = %q\n  name = \"customer-%[1]d\"\n}\n", p, ours.server.Credentials.CompanyID)
		for i := range agents {
			fmt.Fprintf(&config, "resource \"envai_agent\" \"p%d_a%d\" {\n  project_id = envai_project.p%[1]d.id\n%[3]s}\n", p, i, agentArguments(i, 0))
		}
	}
	if err := ours.prepare(ctx, config.String()); err != nil {
		return err
	}

	label := fmt.Sprintf("%d projects of %d agents", projects, agents)
	m, err := b.measure(ctx, r, emptyPlan(label, ours), emptyPlan(label+", `-refresh=false`", ours, "-refresh=false"))
	if err != nil {
		return err
	}
	r.atMost(label+": time against `-refresh=false`", m[0].seconds/m[1].seconds, 1.5, "x")
	return nil
}

// planLoginAgainstKey times the same plan with each credential.
func planLoginAgainstKey(ctx context.Context, b *bench, r *report) error {
	// These run one after another: a CSRF token, the password, a new token, and signing out.
	const signInRequests = 4
	agents := b.size(200)
	var steps []step
	for _, credential := range []string{"key", "login"} {
		ours, err := b.newRoot()
		if err != nil {
			return err
		}
		defer ours.close()
		if credential == "login" {
			ours.useLoginAlone()
			ours.Env["ENVAI_PROJECT_ID"] = ours.server.Credentials.ProjectID
		}
		if err := ours.prepare(ctx, agentsConfig(agents, 0)); err != nil {
			return err
		}
		steps = append(steps, emptyPlan(fmt.Sprintf("%d agents, with a %s", agents, credential), ours))
	}

	m, err := b.measure(ctx, r, steps...)
	if err != nil {
		return err
	}
	key, login := m[0], m[1]
	r.atMost("A login against a key: time, apart from signing in", (login.seconds-signInRequests*b.latency.Seconds())/key.seconds, 1.1, "x")
	r.atMost("A login against a key: extra requests", float64(login.requests-key.requests), signInRequests, "")
	return nil
}
