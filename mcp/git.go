package mcp

import (
	"context"

	"code-timeline/advisor"
	"code-timeline/advisor/report"
)

func (s *server) gitAdvice(ctx context.Context, args pagedProject) (*advisor.Advice, error) {
	w, err := s.workspace(args.inProject)
	if err != nil {
		return nil, err
	}
	advice, err := advisor.Advise(ctx, w, nil)
	if err != nil {
		return nil, err
	}
	return advice.Brief(), nil
}

type stampArgs struct {
	inProject
	DryRun bool `json:"dryRun,omitempty"`
}

func (s *server) stampCommits(ctx context.Context, args stampArgs) (*advisor.Stamped, error) {
	w, err := s.workspace(args.inProject)
	if err != nil {
		return nil, err
	}
	stamped, err := advisor.Stamp(ctx, w, args.DryRun)
	if err != nil {
		return nil, err
	}
	return stamped.Brief(), nil
}

type prArgs struct {
	pagedProject
	Base string `json:"base,omitempty" desc:"Default: the main branch"`
}

type prReply struct {
	Notice string `json:"notice,omitempty"`
	*report.PR
}

func (s *server) prBody(ctx context.Context, args prArgs) (prReply, error) {
	w, err := s.workspace(args.inProject)
	if err != nil {
		return prReply{}, err
	}
	pr, err := report.PullRequest(ctx, w, args.Base)
	if err != nil {
		return prReply{}, err
	}
	return prReply{Notice: pr.Notice(), PR: pr}, nil
}
