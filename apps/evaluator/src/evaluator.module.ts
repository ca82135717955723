import { Module } from "@nestjs/common";
import { Calibrator } from "./calibration/calibrator";
import { EvaluatorController } from "./evaluator.controller";
import { Assessor } from "./health/assessor";
import { Examiner } from "./health/examiner";
import { Histories } from "./health/histories";
import { Webhook } from "./health/webhook";
import { LogWriter } from "./log-writer";
import { ReceiptChecker } from "./receipts/receipt-checker";

@Module({
  controllers: [EvaluatorController],
  providers: [
    Assessor,
    Calibrator,
    Examiner,
    Histories,
    LogWriter,
    ReceiptChecker,
    Webhook,
  ],
})
export class EvaluatorModule {}
