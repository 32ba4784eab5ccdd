package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"

	"terraform-provider-envai/internal/postgres"
)

// writeAgentsOnPostgres times the creates and updates of writeAgents with the state in PostgreSQL.
func writeAgentsOnPostgres(ctx context.Context, b *bench, r *report) error {
	initdb, err := exec.LookPath(cmp.Or(os.Getenv("ENVAI_TEST_INITDB"), "initdb"))
	if err != nil {
		return err
	}
	database, err := postgres.Start(ctx, initdb)
	if err != nil {
		return err
	}
	defer database.Close()
	ours, err := b.newRoot()
	if err != nil {
		return err
	}
	defer ours.close()
	ours.Env["PG_CONN_STR"] = database.URL
	if err := ours.Write("backend.tf", "terraform {\n  backend \"pg\" {}\n}\n"); err != nil {
		return err
	}
	if err := ours.prepare(ctx, ""); err != nil {
		return err
	}
	n := b.size(1000)
	_, err = b.measure(ctx, r,
		apply(fmt.Sprintf("Create %d", n), ours, agentsConfig(n, 0)),
		apply(fmt.Sprintf("Update %d", n), ours, agentsConfig(n, 1)))
	return err
}
