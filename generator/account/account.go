// Package account signs in to an environment's AWS account, for the few commands that use the network.
package account

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"

	"github.com/eksgen/eksgen/schema/model"
)

// Why Open failed. Its errors wrap one of these, and say what to do.
var (
	ErrCredentials  = errors.New("no usable AWS credentials")
	errUnreachable  = errors.New("AWS cannot be reached")
	errAssumeRole   = errors.New("assume_role was refused")
	ErrWrongAccount = errors.New("wrong AWS account")
)

const (
	// These bound signing in, and each request after it; the SDK alone would wait for minutes.
	signInPatience = 8 * time.Second
	patience       = 20 * time.Second
	// A credential process may wait for a person to approve.
	credentialPatience = time.Minute
)

// Session is a signed-in SDK configuration.
type Session struct {
	Config aws.Config
	// Caller is the ARN that STS reports; for a role it is a session's, and has no path.
	Caller string
}

// Open signs in as the scripts do: with the usual credentials, in the environment's
// region, through its assume_role. It refuses any account but the environment's.
func Open(ctx context.Context, env *model.Environment) (Session, error) {
	cfg, err := Load(ctx, env.Region.Name)
	if err != nil {
		return Session{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, signInPatience)
	defer cancel()
	caller, err := sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil)
	if err != nil {
		return Session{}, failure(err, fmt.Errorf("%w: AWS rejects them; sign in again", ErrCredentials))
	}
	if roleARN := roleToAssume(env); roleARN != "" {
		role := stscreds.NewAssumeRoleProvider(sts.NewFromConfig(cfg), roleARN, func(o *stscreds.AssumeRoleOptions) { o.RoleSessionName = "eksgen" })
		cfg.Credentials = aws.NewCredentialsCache(role)
		refused := fmt.Errorf("%w: the trust policy of %s must let in %s", errAssumeRole, roleARN, aws.ToString(caller.Arn))
		if caller, err = sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil); err != nil {
			return Session{}, failure(err, refused)
		}
	}
	if account := aws.ToString(caller.Account); account != env.Account {
		return Session{}, fmt.Errorf("%w: %s is in %s, but the credentials are for %s; switch profile, or set assume_role", ErrWrongAccount, env.Name, env.Account, account)
	}
	return Session{cfg, aws.ToString(caller.Arn)}, nil
}

// Load finds the usual credentials, whichever account they are for.
func Load(ctx context.Context, region string) (aws.Config, error) {
	cfg, err := config.LoadDefaultConfig(ctx, config.WithRegion(region), config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(patience)))
	if err == nil {
		err = retrieve(ctx, cfg)
	}
	if err != nil {
		return cfg, fmt.Errorf("%w: sign in (aws sso login), or set AWS_PROFILE: %w", ErrCredentials, err)
	}
	return cfg, nil
}

// roleToAssume lets EKSGEN_ASSUME_ROLE replace the spec's role, or switch it off when empty, as in the scripts.
func roleToAssume(env *model.Environment) string {
	if chosen, set := os.LookupEnv("EKSGEN_ASSUME_ROLE"); set && env.AssumeRole != "" {
		return chosen
	}
	return env.AssumeRole
}

func retrieve(ctx context.Context, cfg aws.Config) error {
	ctx, cancel := context.WithTimeout(ctx, credentialPatience)
	defer cancel()
	_, err := cfg.Credentials.Retrieve(ctx)
	return err
}

// failure tells an answer from AWS, which means refused, from no answer.
func failure(err, refused error) error {
	if answer, ok := errors.AsType[smithy.APIError](err); ok {
		return fmt.Errorf("%w (%s: %s)", refused, answer.ErrorCode(), answer.ErrorMessage())
	}
	return fmt.Errorf("%w: check the network and any proxy: %w", errUnreachable, err)
}
