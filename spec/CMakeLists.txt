shardcheck_folder(spec LINKS fmt::fmt nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp Eigen3::Eigen Boost::headers)
