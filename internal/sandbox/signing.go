package sandbox

import (
	"cmp"
	"crypto/ed25519"
	"net/http"

	"github.com/gowebpki/jcs"
)

// SignatureFault is a way in which the signature of a tool request is unusual or invalid.
type SignatureFault int

const (
	// Forged signs with a stranger's key, under the server's key id.
	Forged SignatureFault = iota + 1
	// ChangedArgs signs other arguments than those sent.
	ChangedArgs
	// WrongAlgorithm labels a good signature HS256.
	WrongAlgorithm
	// UnknownKey signs with a key that the JWKS does not list.
	UnknownKey
	// RotatedKey signs with a key that joins the JWKS at that moment. The request is valid.
	RotatedKey
)

type signingKey struct {
	id      string
	private ed25519.PrivateKey
}

func (s *Server) newSigningKey() signingKey { return signingKey{s.newID("sig"), newPrivateKey()} }

func (s *Server) jwks(*call) (*reply, error) {
	return bare(http.StatusOK, fields{"keys": views(s.signingKeys, func(k signingKey) fields {
		public := k.private.Public().(ed25519.PublicKey)
		return fields{"kty": "OKP", "crv": "Ed25519", "use": "sig", "alg": "EdDSA", "kid": k.id, "x": base64URL(public)}
	})}), nil
}

// toolRequest is the payload of agent.tool.request.
func (s *Server) toolRequest(callID string, step Step) fields {
	key, algorithm := s.signingKeys[len(s.signingKeys)-1], "EdDSA"
	canonical, _ := jcs.Transform(step.Args.raw()) // The script was checked.
	switch step.Signature {
	case Forged:
		key.private = newPrivateKey()
	case ChangedArgs:
		canonical = encode(fields{"was": string(canonical)})
	case WrongAlgorithm:
		algorithm = "HS256"
	case UnknownKey:
		key = s.newSigningKey()
	case RotatedKey:
		key = s.newSigningKey()
		s.signingKeys = append(s.signingKeys, key)
	}
	signature := ed25519.Sign(key.private, append([]byte(callID+"\n"+step.Tool+"\n"), canonical...))
	return s.withArgs(step.Args, fields{
		"call_id": callID, "tool_name": step.Tool, "kind": cmp.Or(step.Kind, "client"),
		"signature": fields{"alg": algorithm, "kid": key.id, "sig": base64URL(signature)},
	})
}

// withArgs adds a call's arguments to the payload of an event.
func (s *Server) withArgs(args JSON, payload fields) fields {
	if !s.quirks.EmptyArgsOmitted || string(args.raw()) != "{}" {
		payload["args"] = args.raw()
	}
	return payload
}
