/* A scene as JSON, the form in which it travels from hlosh to hlosh-draw. */
#ifndef HLOSH_VIZ_SCENE_JSON_H
#define HLOSH_VIZ_SCENE_JSON_H

#include <jansson.h>

#include "viz/scene.h"

json_t *scene_to_json(const Scene *scene);

/* The faces have no `instr`, and the texts belong to `json`. NULL if scene_to_json did not make it. */
Scene *scene_from_json(json_t *json);

/* Any bytes as a JSON string. NULL stays NULL, which the format "o?" packs as null. */
json_t *scene_json_text(const char *bytes);

#endif
