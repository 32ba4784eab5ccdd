package main

import (
	"context"
	"fmt"
	"strings"
)

// peerProvider configures the peer, the generic REST provider that the benchmark compares with. It
// gets its fastest settings: it keeps the reply to a write instead of reading the object again, and
// it has no rate limit by default.
const peerProvider = `
variable "base_url" {}
variable "api_key" {}

provider "restapi" {
  uri                  = "${var.base_url}/api/v1"
  id_attribute         = "data/id"
  write_returns_object = true
  headers = {
    Authorization = "Bearer ${var.api_key}"
    Accept        = "application/json"
  }
}
`

// newPeerRoot returns a root module in which the peer has created n agents. The caller closes it.
func (b *bench) newPeerRoot(ctx context.Context, n int) (*root, error) {
	r, err := b.newRootUsing("terraform.local/mastercard/restapi", b.peer)
	if err != nil {
		return nil, err
	}
	r.Env["TF_VAR_api_key"] = r.server.Credentials.APIKey
	if err := r.prepare(ctx, peerConfig(n)); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

// peerConfig declares the same agents as agentsConfig. Without
// ignore_server_additions, the peer's plan would never be empty.
func peerConfig(n int) string {
	var config strings.Builder
	config.WriteString(peerProvider)
	for i := range n {
		fmt.Fprintf(&config, `resource "restapi_object" "a%d" {
  path                    = "/agents"
  ignore_server_additions = true
  data = jsonencode({
%s  })
}
`, i, agentArguments(i, 0))
	}
	return config.String()
}
