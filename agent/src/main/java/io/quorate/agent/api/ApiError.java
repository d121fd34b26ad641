package io.quorate.agent.api;

/** Why a request failed, and what to do next, in words. */
public record ApiError(String error) {}
