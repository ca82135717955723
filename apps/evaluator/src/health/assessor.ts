import { type Announcement, followUp } from "@longthread/events";
import { Metrics } from "@longthread/platform";
import { Injectable } from "@nestjs/common";
import { LogWriter } from "../log-writer";
import { type Examined, Examiner } from "./examiner";
import { Webhook } from "./webhook";

/** Keeps the health timeline: each request's findings, and its answer's by the same rules. */
@Injectable()
export class Assessor {
  private readonly findings;

  constructor(
    private readonly examiner: Examiner,
    private readonly log: LogWriter,
    private readonly webhook: Webhook,
    metrics: Metrics,
  ) {
    this.findings = metrics.counter({
      name: "longthread_health_findings_total",
      help: "Health findings, in requests and in answers.",
      labelNames: ["subject", "rule"],
    });
  }

  async assess(request: Announcement<"RequestFinished">): Promise<void> {
    const { healthScore: score, healthRules: rules = [] } = request.facts;
    if (!request.conversationId && score === 0) return;
    const examined: Examined | undefined = request.conversationId
      ? await this.examiner.examine(request)
      : {};
    if (!examined) return;
    const { findings = [], answer } = examined;
    const facts = {
      requestId: request.id,
      request: { score, rules },
      answer: answer
        ? {
            score: answer.score,
            rules: answer.findings.map(({ rule }) => rule),
          }
        : null,
    };
    const detail = { request: findings, answer: answer?.findings ?? [] };
    const event = followUp(request, "HealthAssessed", { facts, detail });
    await this.log.append(event);
    for (const subject of ["request", "answer"] as const)
      for (const rule of facts[subject]?.rules ?? [])
        this.findings.inc({ subject, rule });
    await this.webhook.callIfCritical(event, request.facts.model);
  }
}
