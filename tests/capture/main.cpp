// usage: captured_application SCENE [WORD]
#include "tests/capture/host.h"

int main(int argc, char** argv) {
    Scenes scenes = argumentScenes();
    scenes.merge(processScenes());
    scenes.merge(programScenes());
    const auto scene = scenes.find(argc > 1 ? argv[1] : "");
    if (scene == scenes.end())
        return EXIT_FAILURE;
    const Host host;
    scene->second(host, argc > 2 ? argv[2] : "");
    check(clFinish(host.queue));
}
