import "reflect-metadata";
import { type DynamicModule, Module } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import {
  FastifyAdapter,
  type NestFastifyApplication,
} from "@nestjs/platform-fastify";
import { AccessModule } from "./access/access.module";
import { ApiModule } from "./api/api.module";
import { ConsoleModule } from "./console/console.module";
import { McpModule } from "./mcp/mcp.module";
import { ProxyModule } from "./proxy/proxy.module";
import { RecordingModule } from "./recording/recording.module";
import { ServiceController } from "./service.controller";
import { StatelessModule } from "./stateless/stateless.module";

/** For a request to arrive. Its response may take as long as the upstream's deadlines allow. */
const REQUEST_TIMEOUT_MS = 300_000;

@Module({
  imports: [
    RecordingModule,
    AccessModule,
    ApiModule,
    ConsoleModule,
    StatelessModule,
    McpModule,
    ProxyModule,
  ],
  controllers: [ServiceController],
})
class GatewayModule {}

/** The caller listens. `close()` drains open streams and flushes the outbox. */
export async function createGateway(
  shared: DynamicModule,
): Promise<NestFastifyApplication> {
  return NestFactory.create<NestFastifyApplication>(
    { module: GatewayModule, imports: [shared] },
    new FastifyAdapter({
      requestTimeout: REQUEST_TIMEOUT_MS,
      skipMiddie: true,
    }),
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Nest declares its plain options as a class.
    { logger: false, abortOnError: false },
  );
}
