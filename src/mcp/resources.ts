/** Resources are tool results under an address, so they obey the same toolsets and scopes. */
import { quote, ToolError } from "../registry/errors.js";
import { RpcError } from "../rpc.js";
import type { McpRequest } from "./request.js";
import { missingResourceCode } from "./revisions.js";

interface Resource {
  /** Ends in `{argument}` for a template. */
  uri: string;
  name: string;
  description: string;
  tool: string;
}

const RESOURCES: readonly Resource[] = [
  {
    uri: "assetwright://workspace",
    name: "workspace",
    description: "What was read from each file, what was inferred, and what was left out.",
    tool: "describe_workspace",
  },
  {
    uri: "assetwright://assumptions",
    name: "assumptions",
    description: "The costs, lives and rates in force.",
    tool: "set_assumptions",
  },
  { uri: "assetwright://saved", name: "saved", description: "The saved plans, newest first.", tool: "list_saved" },
  { uri: "assetwright://assets/{asset_id}", name: "asset", description: "One asset.", tool: "capital_get_asset" },
  { uri: "assetwright://saved/{id}", name: "saved-result", description: "One saved plan.", tool: "get_saved" },
];

const mimeType = "text/markdown";
const isTemplate = ({ uri }: Resource): boolean => uri.endsWith("}");

function offered(request: McpRequest): Resource[] {
  request.refuseCursor();
  return RESOURCES.filter(({ tool }) => request.offers(tool));
}

export function listResources(request: McpRequest): object {
  const fixed = offered(request).filter((resource) => !isTemplate(resource));
  return { resources: fixed.map(({ uri, name, description }) => ({ uri, name, description, mimeType })) };
}

export function listResourceTemplates(request: McpRequest): object {
  const templates = offered(request).filter(isTemplate);
  return {
    resourceTemplates: templates.map(({ uri, name, description }) => ({
      uriTemplate: uri,
      name,
      description,
      mimeType,
    })),
  };
}

/** The tool arguments that a URI stands for, if it is this resource's. */
function argumentsFor(resource: Resource, uri: string): object | undefined {
  if (!isTemplate(resource)) return uri === resource.uri ? {} : undefined;
  const [prefix = "", argument = ""] = resource.uri.slice(0, -1).split("{");
  return uri.startsWith(prefix) ? { [argument]: decodeURIComponent(uri.slice(prefix.length)) } : undefined;
}

export async function readResource(request: McpRequest): Promise<object> {
  const uri = request.requireText("uri");
  const missing = (why: string): RpcError => new RpcError(missingResourceCode(request.revision), why, { uri });
  try {
    for (const resource of offered(request)) {
      const args = argumentsFor(resource, uri);
      if (!args) continue;
      const { text } = await request.dispatcher.call(resource.tool, args, request);
      return { contents: [{ uri, mimeType, text }] };
    }
  } catch (error) {
    const isBadAddress = error instanceof ToolError && ["not_found", "invalid_arguments"].includes(error.code);
    throw isBadAddress || error instanceof URIError ? missing(error.message) : error;
  }
  throw missing(`Resource not found: ${quote(uri)}. resources/list names those that exist.`);
}
