#include "runtime/features/one_file/relay.h"

enum { CHUNK_SIZE = 256 << 10 };

/* Only the last one that a rank sends is not full. */
struct chunk {
    struct obstacle obstacle;
    uint32_t length;
    char bytes[CHUNK_SIZE];
};

/* Static, since a rank that has run out of memory must still take part. Pages that stay untouched cost
 * nothing. */
static struct chunk incoming, outgoing;

/* A rank's children are rank + 1, + 2, + 4 and so on, below this distance. Its parent is that far down. */
static uint64_t reach_of(const struct rank_channel *channel) {
    return channel->rank == 0 ? channel->size : channel->rank & -channel->rank;
}

static bool has_child_at(const struct rank_channel *channel, uint64_t distance) {
    return distance < reach_of(channel) && channel->rank + distance < channel->size;
}

static uint32_t parent_of(const struct rank_channel *channel) {
    return channel->rank - (uint32_t)reach_of(channel);
}

static void note_obstacle(struct obstacle obstacle) {
    if (outgoing.obstacle.reason == 0)
        outgoing.obstacle = obstacle;
}

static void send_chunk(const struct rank_channel *channel) {
    if (!channel->send(parent_of(channel), &outgoing, offsetof(struct chunk, bytes) + outgoing.length))
        note_obstacle((struct obstacle){OBSTACLE_IN_MPI, channel->rank});
    outgoing.length = 0;
}

static void pass_on(const struct rank_channel *channel, struct text text, struct output *output) {
    if (outgoing.obstacle.reason != 0) /* there will be no file */
        return;
    if (output)
        put_bytes(output, text.start, text.length);
    while (channel->rank > 0 && text.length > 0) {
        const size_t length = MIN(text.length, CHUNK_SIZE - outgoing.length);
        memcpy(outgoing.bytes + outgoing.length, text.start, length);
        outgoing.length += (uint32_t)length;
        text = text_from(text, text.start + length);
        if (outgoing.length == CHUNK_SIZE)
            send_chunk(channel);
    }
}

static void pass_on_from(const struct rank_channel *channel, uint32_t child, struct output *output) {
    do {
        if (!channel->receive(child, &incoming, sizeof incoming) || incoming.length > CHUNK_SIZE) {
            note_obstacle((struct obstacle){OBSTACLE_IN_MPI, channel->rank});
            return;
        }
        note_obstacle(incoming.obstacle);
        pass_on(channel, (struct text){incoming.bytes, incoming.length}, output);
    } while (incoming.length == CHUNK_SIZE);
}

struct obstacle relay_pass_on(const struct rank_channel *channel, struct text own, uint32_t own_obstacle,
                              struct output *output) {
    note_obstacle((struct obstacle){own_obstacle, channel->rank});
    pass_on(channel, own, output);
    for (uint64_t distance = 1; has_child_at(channel, distance); distance *= 2)
        pass_on_from(channel, channel->rank + (uint32_t)distance, output);
    if (channel->rank > 0)
        send_chunk(channel);
    return outgoing.obstacle;
}

bool relay_share_result(const struct rank_channel *channel, bool result) {
    uint8_t shared = result;
    if (channel->rank > 0 && !channel->receive(parent_of(channel), &shared, sizeof shared))
        shared = false;
    for (uint64_t distance = UINT64_C(1) << 31; distance > 0; distance /= 2)
        if (has_child_at(channel, distance))
            channel->send(channel->rank + (uint32_t)distance, &shared, sizeof shared);
    return shared;
}
